import { AgentError } from '../../../common/agent-error';
import type { Json } from '../../../common/json';
import { readsGroups } from '../../../memory/audience';
import { ownerLabel } from '../../../memory/facts/fact-owner-label';
import { isHiddenKey } from '../../../memory/facts/fact-rules';
import { conversationWith } from '../../agent-handle';
import { allFacts } from '../../all-facts';
import { fromLevel, type MemoryTool, type ReadingContext, targetOf } from './memory-tool';

const FOR_GROUP = {
  type: 'boolean',
  description: "True for a fact of the whole group. Otherwise it is the speaker's own",
};

/** The key, unless it is one that no model may use. */
export function visibleKey(key: string): string {
  if (isHiddenKey(key))
    throw new AgentError('invalid-input', 'Keys that start with "__" are reserved. Use another key.');
  return key;
}

export const readTool: MemoryTool<{ key?: string }, ReadingContext> = {
  name: 'memory_read',
  description: 'Read one stored fact by its key, or all stored facts if no key is given.',
  properties: { key: { type: 'string' } },
  required: [],
  isOffered: fromLevel('read'),
  async run(agent, { key }, turn) {
    const whose = conversationWith(agent, turn.journal.state.caller);
    const { audience } = whose;
    const own =
      audience.groupId !== null
        ? []
        : key
          ? [await agent.client.call('getFact', { ...whose, key: visibleKey(key) })].filter((fact) => fact !== null)
          : await allFacts(agent.client, whose);
    const ofGroups = readsGroups(audience)
      ? await agent.client.call('groupFacts', { ...whose, key: key || undefined })
      : [];
    const found = [
      ...own.map((fact) => ({ ...fact })),
      ...ofGroups.map((fact) => ({
        of: ownerLabel(fact, audience),
        key: fact.key,
        kind: fact.kind,
        value: fact.value,
      })),
    ];
    turn.journal.add({ method: 'memory.read', content: { key, found: found.length } });
    return !key || found.length > 1 ? found : (found[0] ?? `No fact has the key "${key}".`);
  },
};

export const writeTool: MemoryTool<{ key: string; value: Json; kind?: string; forGroup?: boolean }> = {
  name: 'memory_write',
  description:
    'Store a lasting fact, such as a name or a preference, so that you know it later. Writing a key again replaces its value. Never store passwords or keys.',
  properties: {
    key: { type: 'string', description: 'A short name, such as home_city' },
    // For an empty schema, llama.cpp's grammar allows only an object; OpenAI refuses an array with no items.
    value: {
      description: 'Text, a number or any other JSON',
      type: ['string', 'number', 'boolean', 'object', 'array', 'null'],
      items: { description: 'Any JSON' },
    },
    kind: { type: 'string', description: 'Such as profile, preference or fact' },
  },
  inGroup: { forGroup: FOR_GROUP },
  required: ['key', 'value'],
  isOffered: fromLevel('write'),
  onlyConfirms: true,
  async run(agent, { key, value, kind, forGroup }, turn) {
    if (turn.journal.state.forgetsItself)
      return 'Not stored, because nothing of this turn is kept. Ask the user to say it again.';
    await agent.client.callPatiently(
      'setFacts',
      {
        ...targetOf(agent, turn),
        facts: [{ key: visibleKey(key), value, kind, forGroup }],
      },
      turn.signal,
    );
    return `Stored "${key}".`;
  },
};

export const deleteTool: MemoryTool<{ key: string; forGroup?: boolean }> = {
  name: 'memory_delete',
  description: 'Delete a stored fact by its key.',
  properties: { key: { type: 'string' } },
  inGroup: { forGroup: FOR_GROUP },
  required: ['key'],
  isOffered: fromLevel('delete'),
  onlyConfirms: true,
  async run(agent, { key, forGroup }, turn) {
    const existed = await agent.client.callPatiently(
      'deleteFact',
      { ...targetOf(agent, turn), key: visibleKey(key), forGroup },
      turn.signal,
    );
    return existed ? `Deleted "${key}".` : `No fact has the key "${key}".`;
  },
};
