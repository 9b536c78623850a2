import type { SchemaObject } from 'ajv';
import { LIMITS } from '../../common/limits';
import { ASPECTS } from '../../graph/model/records';
import { EVENT_METHODS, type EventMethod } from '../../memory/events/event-types';
import type { Section } from './export-format';

function object(required: Record<string, SchemaObject>, optional: Record<string, SchemaObject> = {}): SchemaObject {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

const TEXT = { type: 'string' };
const NAME = { type: 'string', minLength: 1, maxLength: LIMITS.nameChars };
/** A user's own session is named after their id. */
const SESSION = { ...NAME, maxLength: LIMITS.nameChars + 8 };
const orNull = (schema: SchemaObject): SchemaObject => ({ ...schema, type: [schema.type as string, 'null'] });
const GRAPH_ID = { description: 'an id of lower-case letters and digits', type: 'string', pattern: '^[0-9a-z]{1,40}$' };
const TIME = {
  description: 'a time with its zone, such as 2025-03-04T17:30:00Z',
  type: 'string',
  pattern: '^\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])T([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d\\.\\d{3}Z$',
};
const WHOSE = { agentId: NAME, sessionId: orNull(SESSION), userId: orNull(NAME) };

const CLAIMS = {
  type: 'array',
  minItems: 1,
  items: object({
    aspect: { enum: ASPECTS },
    name: { ...NAME, minLength: 0 },
    value: {},
    source: object({ ...WHOSE, runId: orNull(NAME), time: TIME }),
  }),
};
const IN_LAYER = {
  id: GRAPH_ID,
  agentId: NAME,
  layer: object({ sessionId: WHOSE.sessionId, userId: WHOSE.userId }),
  claims: CLAIMS,
};

export const RECORD_SCHEMAS: Record<Section, SchemaObject> = {
  facts: object({
    ...WHOSE,
    scope: { enum: ['session', 'user'] },
    key: NAME,
    kind: NAME,
    value: {},
    updatedAt: TIME,
    writtenBy: orNull(NAME),
  }),
  events: object({
    ...WHOSE,
    id: NAME,
    time: TIME,
    sessionId: SESSION,
    runId: orNull(NAME),
    method: { enum: EVENT_METHODS },
    content: { type: 'object' },
  }),
  entities: object({ ...IN_LAYER, name: NAME, speakerId: orNull(NAME) }),
  relationships: object({ ...IN_LAYER, sourceId: GRAPH_ID, type: NAME, targetId: GRAPH_ID }),
};

const MESSAGE = object({ text: TEXT }, { name: NAME });
const TOOL_CALL = { step: { type: 'integer' }, callId: TEXT, tool: TEXT };
const PART = {
  oneOf: [
    object({ type: { enum: ['text', 'reasoning'] }, text: TEXT }),
    object({ type: { const: 'tool-call' }, toolCallId: TEXT, toolName: TEXT }),
  ],
};

/** What history and search read from an event. A wrong one would break its session for good. */
export const CONTENT_SCHEMAS: Partial<Record<EventMethod, SchemaObject>> = {
  'agent.request': MESSAGE,
  'agent.response': MESSAGE,
  'model.call': object({ usage: { type: 'object' } }, { parts: { type: 'array', items: PART } }),
  'tool.request': object(TOOL_CALL),
  'tool.response': object({ ...TOOL_CALL, output: TEXT }),
  'history.clear': object({ scope: { enum: ['session', 'user'] } }),
};
