import type { Db } from '../../storage/tables';
import type { Audience } from '../audience';
import type { MemoryRef } from '../memory-ref';
import { grownWindow, WINDOW_GROWTH } from './growing-window';
import { type PastTurn, readHistory } from './history';

export interface HistoryRequest {
  /** Infinity reads all that `chars` allows. */
  messages: number;
  chars: number;
  /** The window keeps its start until it has grown by half, so that a server can reuse what it has read. */
  grows?: boolean;
}

/** The turns after a position that a prompt is to hold, oldest first. */
export async function readWindow(
  db: Db,
  memory: MemoryRef,
  audience: Audience,
  { messages, chars, grows }: HistoryRequest,
  after: number,
): Promise<PastTurn[]> {
  if (!grows) return readHistory(db, memory, audience, { messages, chars, after });
  const turns = await readHistory(db, memory, audience, {
    messages: Math.floor(messages * WINDOW_GROWTH),
    chars,
    after,
  });
  return grownWindow(turns, messages);
}
