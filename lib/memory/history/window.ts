import type { Db } from '../../storage/tables';
import type { Audience } from '../audience';
import type { MemoryRef } from '../memory-ref';
import { type PastTurn, readHistory } from './history';

const GROWTH = 1.5;

export interface HistoryRequest {
  /** Infinity reads all that `chars` allows. */
  messages: number;
  chars: number;
  /** The window keeps its start until it has grown by half, so that a server can reuse what it has read. */
  grows?: boolean;
}

function messagesIn(turns: PastTurn[]): number {
  return turns.flatMap(({ events }) => events).filter(({ method }) => method.startsWith('agent.')).length;
}

/** Where the last turn's window began, as an index of `turns`. Negative when that is unknown or before them. */
function previousStart(turns: PastTurn[]): number {
  for (const [index, { events }] of [...turns.entries()].reverse()) {
    const seen = events.find((event) => event.method === 'agent.response')?.content.windowTurns;
    if (seen !== undefined) return index - seen;
  }
  return -1;
}

/** Of the latest turns, those from the last window's start while that is at most 1.5 times `size`, else `size`. */
export function grownWindow(turns: PastTurn[], size: number): PastTurn[] {
  let shortStart = turns.length;
  for (let held = 0; shortStart > 0 && held < size;) held += messagesIn(turns.slice(--shortStart, shortStart + 1));
  const start = previousStart(turns);
  const keepsStart = start >= 0 && start < shortStart && messagesIn(turns.slice(start)) <= size * GROWTH;
  return turns.slice(keepsStart ? start : shortStart);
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
  const turns = await readHistory(db, memory, audience, { messages: Math.floor(messages * GROWTH), chars, after });
  return grownWindow(turns, messages);
}
