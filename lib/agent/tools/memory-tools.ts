import { AgentError } from '../../common/agent-error';
import type { Json, JsonObject } from '../../common/json';
import { isHiddenKey } from '../../memory/facts/fact-rules';
import type { FactChange } from '../../worker/operations/memory-operations';
import type { AgentHandle } from '../agent-handle';
import type { OfferedTool, Toolbox, TurnContext } from './offered-tool';
import { recalls } from '../prompt/supply-memory';
import { UserSchema } from './user-schema';

const SEARCH_RESULTS = 10;

type Arguments = { key: string; value: Json; kind?: string; query: string };

interface MemoryTool {
  description: string;
  properties: JsonObject;
  required: (keyof Arguments)[];
  run(agent: AgentHandle, input: Arguments, turn: TurnContext): Promise<Json>;
}

function visible(key: string): string {
  if (isHiddenKey(key))
    throw new AgentError('invalid-input', 'Keys that start with "__" are reserved. Use another key.');
  return key;
}

function target(agent: AgentHandle, { journal }: TurnContext): Required<FactChange> {
  const { caller, runId } = journal.state;
  return { memory: agent.settings.memory, caller, turn: { lease: journal.lease, runId } };
}

const MEMORY_TOOLS = {
  memory_read: {
    description: 'Read one stored fact by its key, or all stored facts if no key is given.',
    properties: { key: { type: 'string' } },
    required: [],
    async run(agent, { key }, turn) {
      const whose = target(agent, turn);
      const facts = key
        ? [await agent.client.call('getFact', { ...whose, key: visible(key) })].filter((fact) => fact !== null)
        : await agent.client.call('listFacts', { ...whose, hidden: false });
      turn.journal.add({ method: 'memory.read', content: { key, found: facts.length } });
      const found = facts.map((fact) => ({ ...fact }));
      return key ? (found[0] ?? `No fact has the key "${key}".`) : found;
    },
  },
  memory_write: {
    description:
      'Store a lasting fact, such as a name or a preference, so that you know it later. Writing a key again replaces its value. Never store passwords or keys.',
    properties: {
      key: { type: 'string', description: 'A short name, such as home_city' },
      value: { description: 'Text, a number or any other JSON' },
      kind: { type: 'string', description: 'Such as profile, preference or fact' },
    },
    required: ['key', 'value'],
    async run(agent, { key, value, kind }, turn) {
      await agent.client.call('setFacts', { ...target(agent, turn), facts: [{ key: visible(key), value, kind }] });
      return `Stored "${key}".`;
    },
  },
  memory_delete: {
    description: 'Delete a stored fact by its key.',
    properties: { key: { type: 'string' } },
    required: ['key'],
    async run(agent, { key }, turn) {
      const existed = await agent.client.call('deleteFact', { ...target(agent, turn), key: visible(key) });
      return existed ? `Deleted "${key}".` : `No fact has the key "${key}".`;
    },
  },
  memory_search: {
    description: 'Search earlier messages that you can no longer see. Use the words that they would contain.',
    properties: { query: { type: 'string' } },
    required: ['query'],
    async run(agent, { query }, turn) {
      const search = {
        query,
        limit: SEARCH_RESULTS,
        budget: agent.settings.memoryBudget,
        excludeRunIds: turn.visibleRunIds,
      };
      const found = await agent.client.call('recall', { ...target(agent, turn), ...search });
      turn.journal.add({ method: 'memory.read', content: { query, found: found.length } });
      if (found.length === 0) return 'No earlier message matches.';
      return found.map(({ time, role, name, text }) => ({ time, speaker: name ?? role, text }));
    },
  },
} satisfies Record<string, MemoryTool>;

type MemoryToolName = keyof typeof MEMORY_TOOLS;

const BY_LEVEL: Record<AgentHandle['settings']['memoryTools'], MemoryToolName[]> = {
  off: [],
  read: ['memory_read'],
  write: ['memory_read', 'memory_write'],
  delete: ['memory_read', 'memory_write', 'memory_delete'],
};

const schemas = new Map<string, UserSchema>();

function offer(agent: AgentHandle, name: MemoryToolName): OfferedTool {
  const { description, properties, required, run }: MemoryTool = MEMORY_TOOLS[name];
  const parameters = schemas.get(name) ?? new UserSchema(name, { type: 'object', properties, required });
  schemas.set(name, parameters);
  return {
    description,
    parameters,
    async run(input, turn) {
      const result = await run(agent, input as Arguments, turn);
      return typeof result === 'string' ? result : JSON.stringify(result);
    },
  };
}

export function memoryTools(agent: AgentHandle): Toolbox {
  const names: MemoryToolName[] = [
    ...BY_LEVEL[agent.settings.memoryTools],
    ...(recalls(agent) ? ['memory_search' as const] : []),
  ];
  return new Map(names.map((name) => [name, offer(agent, name)]));
}
