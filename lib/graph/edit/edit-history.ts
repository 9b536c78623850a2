import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { AgentHandle } from '../../agent/agent-handle';
import { AgentError } from '../../common/agent-error';
import type { GraphRef } from '../model/types';
import type { EditResult, GraphEdit } from '../view/view-types';
import type { DoneEdit } from './undo';

const KEPT_MS = 12 * 3_600_000;

/** In memory only, so that deleted text is not written to disk again, and in this thread, so that it outlives a deploy. */
const edits = new LRUCache<string, { done: DoneEdit; isUndone: boolean }>({
  max: 200,
  maxSize: 200_000,
  sizeCalculation: ({ done }) => 1 + done.changes.claims.length,
  ttl: KEPT_MS,
  ttlAutopurge: true,
});

export async function makeEdit(
  { client, settings }: AgentHandle,
  graph: GraphRef,
  edit: GraphEdit,
): Promise<EditResult> {
  const { exclusiveRelations, memory } = settings;
  const { id, done } = await client.call('editGraph', {
    graph,
    edit,
    exclusiveRelations,
    redactSecrets: memory.redactSecrets,
  });
  const undo = randomUUID();
  edits.set(undo, { done, isUndone: false });
  const gone = (changes: { after: unknown }[]): number => changes.filter(({ after }) => !after).length;
  const { entities, relationships, notes } = done.changes;
  return { id, undo, removed: { entities: gone(entities), relationships: gone(relationships), notes: gone(notes) } };
}

/** Undoes the edit of that token, or redoes it after that. */
export async function turnEdit({ client, settings }: AgentHandle, token: string, way: 'undo' | 'redo'): Promise<void> {
  const kept = edits.get(token);
  if (kept?.done.graph.agentId === settings.memory.agentId && kept.isUndone === (way === 'redo')) {
    const turned = await client.call('undoEdit', { done: kept.done, exclusiveRelations: settings.exclusiveRelations });
    if (turned)
      return void edits.set(token, { done: { ...turned, merged: kept.done.merged }, isUndone: !kept.isUndone });
    edits.delete(token);
  }
  throw new AgentError('invalid-input', `This edit can no longer be ${way}ne. Change it by hand.`);
}
