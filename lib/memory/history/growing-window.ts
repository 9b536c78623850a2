import type { PastTurn } from './history';

export const WINDOW_GROWTH = 1.5;

function messagesIn(turns: PastTurn[]): number {
  return turns.flatMap(({ events }) => events).filter(({ method }) => method.startsWith('agent.')).length;
}

/** Where the last turn's window began, as an index of `turns`. Negative when that is unknown or before them. */
export function previousStart(turns: PastTurn[]): number {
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
  const keepsStart = start >= 0 && start < shortStart && messagesIn(turns.slice(start)) <= size * WINDOW_GROWTH;
  return turns.slice(keepsStart ? start : shortStart);
}
