import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { runAction } from '../actions/run-action';
import type { AgentHandle } from '../agent/agent-handle';
import { readTool, visibleKey, writeTool } from '../agent/tools/memory/fact-tools';
import { graphTool } from '../agent/tools/memory/graph-tool';
import type { MemoryTool, ReadingContext } from '../agent/tools/memory/memory-tool';
import { searchTool } from '../agent/tools/memory/search-tool';
import { UserSchema } from '../agent/tools/user-schema';
import type { Caller } from '../common/ids';
import type { Json, JsonObject } from '../common/json';
import { LIMITS } from '../common/limits';
import { hasAnyGraph } from '../deployment/graph-access';

/** Whose memory a request reaches. It comes from the key, and no tool has an argument that could change it. */
export interface Asker {
  agent: AgentHandle;
  caller: Caller;
  userName: string | null;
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

/** There is no turn here, so reading leaves no trace. */
function outsideTurn({ agent, caller, userName }: Asker): ReadingContext {
  const journal = { state: { caller, userName }, add: () => {}, warn: (message: string) => agent.warn(message) };
  return { journal, visibleRunIds: [] };
}

function reading(tool: MemoryTool<never, ReadingContext>, changes: Partial<ServedTool> = {}): ServedTool {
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
    await act('facts.set', asker, { ...fact, key: visibleKey(fact.key) });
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
  reading(graphTool, { isOffered: hasAnyGraph }),
];

export function servedTools(agent: AgentHandle, access: 'read' | 'write'): ServedTool[] {
  return [...READING, ...(access === 'write' ? [write, add] : [])].filter((tool) => tool.isOffered(agent));
}
