import type { SchemaObject } from 'ajv';
import { validator } from '../../common/validator';
import { oneOf } from '../../storage/one-of';
import { ofAgentUnindexed } from '../../storage/of-agent';
import { bytesOf, oneStepOf } from '../../storage/one-step';
import { NAME, object, orNull, SESSION, TEXT, TIME, WHOSE } from '../../storage/record-schema';
import type { Storage } from '../../storage/storage';
import {
  columnsOf,
  type ExportPage,
  type ExportSource,
  isEveryone,
  type SectionImport,
  type Subject,
  type Transfer,
} from '../../storage/stored-kind';
import type { Db } from '../../storage/tables';
import { audienceOf } from '../audience';
import { clearOldestTurns } from '../history/clear-oldest-turns';
import { hidePausedTurns } from '../history/turn-index';
import { eventsTable, type MemoryRef } from '../memory-ref';
import { toEvent } from './event-rows';
import { EVENT_METHODS, type EventMethod, type MemoryEvent } from './event-types';
import { appendEvents } from './events';

const EVENTS_PER_PAGE = 500;

const SCHEMA = object({
  ...WHOSE,
  id: NAME,
  time: TIME,
  sessionId: SESSION,
  runId: orNull(NAME),
  method: { enum: EVENT_METHODS },
  content: { type: 'object' },
});

const MESSAGE = object({ text: TEXT }, { name: NAME });
const TOOL_CALL = { step: { type: 'integer' }, callId: TEXT, tool: TEXT };
const PART = {
  oneOf: [
    object({ type: { enum: ['text', 'reasoning'] }, text: TEXT }),
    object({ type: { const: 'tool-call' }, toolCallId: TEXT, toolName: TEXT }),
  ],
};

/** What history and search read from an event. A wrong one would break its session for good. */
const CONTENT_SCHEMAS: Partial<Record<EventMethod, SchemaObject>> = {
  'agent.request': MESSAGE,
  'agent.response': MESSAGE,
  'model.call': object({ usage: { type: 'object' } }, { parts: { type: 'array', items: PART } }),
  'tool.request': object(TOOL_CALL),
  'tool.response': object({ ...TOOL_CALL, output: TEXT }),
  'history.clear': object({ scope: { enum: ['session', 'user'] } }),
};
const contentChecks = new Map(Object.entries(CONTENT_SCHEMAS).map(([method, schema]) => [method, validator(schema)]));

async function readPage(
  storage: Storage,
  memory: MemoryRef,
  subject: Subject,
  after: number,
): Promise<{ records: MemoryEvent[]; last?: number }> {
  const events = storage.db.selectFrom(eventsTable(memory));
  // For everyone, the log is walked in order: an index by agent would sort all of its events again for each page.
  const sizes = await events
    .select(['seq', bytesOf('content')])
    .where((eb) =>
      isEveryone(subject)
        ? ofAgentUnindexed(memory.agentId)
        : eb.and({ agent_id: memory.agentId, ...columnsOf(subject) }),
    )
    .where('seq', '>', after)
    .orderBy('seq')
    .limit(EVENTS_PER_PAGE)
    .execute();
  const seqs = oneStepOf(sizes).map(({ seq }) => seq);
  const rows = await events
    .selectAll()
    .where(oneOf(storage, 'seq', seqs))
    .orderBy('seq')
    .execute();
  const records = rows.map(toEvent);
  // A traced prompt may hold what others said, in a group's history or a shared graph.
  for (const event of records) if (!isEveryone(subject) && event.method === 'model.call') delete event.content.prompt;
  return { records, last: seqs.at(-1) };
}

async function* exportEvents({ storage, memories, ...subject }: ExportSource): AsyncGenerator<ExportPage> {
  for (const memory of memories) {
    let page = await readPage(storage, memory, subject, 0);
    for (; page.last !== undefined; page = await readPage(storage, memory, subject, page.last))
      yield { path: 'events', records: page.records };
  }
}

async function importEvents(storage: Storage, tx: Db, memory: MemoryRef, events: MemoryEvent[]): Promise<number> {
  const stored = await appendEvents(storage, tx, memory, events, { isImport: true });
  const runIds = stored.flatMap(({ method, runId }) => (method === 'review.request' && runId) || []);
  // Reviews are not exported.
  await hidePausedTurns(tx, memory, runIds);
  return stored.length;
}

async function applyEvents(storage: Storage, memory: MemoryRef, events: MemoryEvent[]): Promise<number> {
  const clears = events.filter((event) => event.method === 'history.clear');
  for (const clear of clears) {
    const isKnown = storage.db.selectFrom(eventsTable(memory)).select('id').where('id', '=', clear.id);
    if (await isKnown.executeTakeFirst()) continue;
    await clearOldestTurns(storage, { memory, audience: audienceOf(clear.content, clear) }, clear.time);
  }
  const stored = await storage.transaction((tx) => importEvents(storage, tx, memory, events));
  if (clears.length > 0) await storage.textIndex.afterRemoval(storage.breathe);
  return stored;
}

function beginImport(storage: Storage): SectionImport<MemoryEvent> {
  return {
    check: ({ method, content }, place) => void contentChecks.get(method)?.(content, `${place}.content`),
    adopt: (event, { own, idOf }) => ({ ...own(event), id: idOf(event, event.id) }),
    apply: (events, { memory }) => applyEvents(storage, memory, events),
  };
}

export const eventsTransfer: Transfer = {
  sections: [{ path: 'events', schema: SCHEMA, isRequired: true }],
  export: exportEvents,
  import: (storage) => ({ events: beginImport(storage) }),
};
