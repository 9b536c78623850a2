import type { Layer } from '../../../lib/memory/audience';
import { ERASED_EVENT } from '../../panel/tab-props';

export type Way = 'undo' | 'redo';

export interface PastEdit {
  token: string;
  layer: Layer;
  /** What it did, as the user was told. */
  text: string;
}

/** The edits that can be undone and redone, the next one last. */
export interface EditHistory extends Record<Way, PastEdit[]> {
  /** The way in which the last attempt was refused. */
  refused?: Way;
  /** Quick presses turn edits strictly one after the other. */
  turning: Promise<unknown>;
  /** The storage's mark when it was last seen. */
  erasure?: string;
}

/** By agent id, and outside any component, so that it outlives a deploy and a visit to another agent or layer. */
const histories = new Map<string, EditHistory>();

RED.events.on(ERASED_EVENT, () => histories.clear());

export function historyOf(agentId: string): EditHistory {
  const history = histories.get(agentId) ?? { undo: [], redo: [], turning: Promise.resolve() };
  histories.set(agentId, history);
  return history;
}

/** Drops the edits if someone was forgotten since, by whatever means: they may name that person. */
export function noteErasure(agentId: string, erasure: string | undefined): void {
  if (historyOf(agentId).erasure === erasure) return;
  histories.delete(agentId);
  historyOf(agentId).erasure = erasure;
}
