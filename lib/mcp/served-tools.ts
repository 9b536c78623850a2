import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { runAction } from '../actions/run-action';
import type { AgentHandle } from '../agent/agent-handle';
import { readTool, writeTool } from '../agent/tools/memory/fact-tools';
import { graphTool } from '../agent/tools/memory/graph-tool';
import type { MemoryTool } from '../agent/tools/memory/memory-tool';
import { searchTool } from '../agent/tools/memory/search-tool';
import type { TurnContext } from '../agent/tools/offered-tool';
import { UserSchema } from '../agent/tools/user-schema';
import { AgentError } from '../common/agent-error';
import type { Caller } from '../common/ids';
import type { Json, JsonObject } from '../common/json';
import { LIMITS } from '../common/limits';
import { resolveShares } from '../deployment/sharing';
import { isHiddenKey } from '../memory/facts/fact-rules';

/** Whose memory a request reaches. It comes from the key, and no tool has an argument that could change it. */
export interface Asker {
  agent: AgentHandle;
  caller: Caller;
  userName: string | null;
  signal: AbortSignal;
}

export interface ServedTool {
  name: string;
  description: string;
  parameters: UserSchema;
  annotations: ToolAnnotations;
  isOffered(agent: AgentHandle): boolean;
  run(asker: Asker, input: never): Promise<Json>;
}

const READS = { readOnlyHint: true, openWorldHint: false };
const WRITES = { readOnlyHint: false, openWorldHint: false };

function schemaOf({ name, properties, required }: Pick<MemoryTool, 'name' | 'properties' | 'required'>): UserSchema {
  return new UserSchema(name, { type: 'object', properties, required, additionalProperties: false });
}

/** What a tool that only reads uses of a turn. There is no turn here, so it leaves no trace. */
function outsideTurn({ agent, caller, userName, signal }: Asker): TurnContext {
  const journal = { state: { caller, userName }, add: () => {}, warn: (message: string) => agent.warn(message) };
  return { journal, signal, visibleRunIds: [], heldSessions: [] } as unknown as TurnContext;
}

function reading(tool: MemoryTool, changes: Partial<ServedTool> = {}): ServedTool {
  return {
    name: tool.name,
    description: tool.description,
    parameters: schemaOf(tool),
    annotations: READS,
    isOffered: () => true,
    run: (asker, input) => tool.run(asker.agent, input, outsideTurn(asker)),
    ...changes,
  };
}

function act(action: string, { agent, caller }: Asker, payload: JsonObject): Promise<unknown> {
  return runAction(action, { agent, payload, learn: true, caller: () => caller, givenIds: () => caller });
}

const write: ServedTool = {
  name: writeTool.name,
  description: writeTool.description,
  parameters: schemaOf(writeTool),
  annotations: { ...WRITES, idempotentHint: true },
  isOffered: () => true,
  async run(asker, fact: JsonObject & { key: string }) {
    if (isHiddenKey(fact.key))
      throw new AgentError('invalid-input', 'Keys that start with "__" are reserved. Use another key.');
    await act('facts.set', asker, fact);
    return `Stored "${fact.key}".`;
  },
};

const add: ServedTool = {
  name: 'memory_add',
  description:
    'Remember something that the user said, in their own words. It can be searched at once, and what it states is learnt in the background.',
  parameters: schemaOf({ name: 'memory_add', properties: { text: { type: 'string' } }, required: ['text'] }),
  annotations: { ...WRITES, destructiveHint: false },
  isOffered: () => true,
  async run(asker, { text }: { text: string }) {
    await act('messages.add', asker, { role: 'user', text, name: asker.userName });
    return 'Stored.';
  },
};

const READING = [
  reading(searchTool, {
    parameters: schemaOf({ ...searchTool, properties: { query: { type: 'string', maxLength: LIMITS.messageChars } } }),
    description:
      "Search the user's earlier conversations, facts, notes and documents. Use the words that they would contain.",
  }),
  reading(readTool),
  // `graphTool` says only whether the agent's own model gets it.
  reading(graphTool, {
    isOffered: (agent) =>
      agent.settings.graphEnabled || resolveShares(agent.neighbours(), agent.placement, false).grants.length > 0,
  }),
];

export function servedTools(agent: AgentHandle, access: 'read' | 'write'): ServedTool[] {
  return [...READING, ...(access === 'write' ? [write, add] : [])].filter((tool) => tool.isOffered(agent));
}
