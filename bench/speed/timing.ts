import { closeSync, fdatasyncSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../harness/storage';
import { range } from './corpus';

/** Does the work once for each index, one after the other, and returns the milliseconds of each. */
export type Subject = (indexes: number[]) => Promise<number[]>;

export interface Schedule {
  warmUp: number;
  rounds: number;
  perRound: number;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

/** The subjects take turns in short rounds, so that a busy moment of the machine slows them all alike. */
export async function medianTimes<Name extends string>(
  subjects: Record<Name, Subject>,
  { warmUp, rounds, perRound }: Schedule,
): Promise<Record<Name, number>> {
  const runs = Object.entries<Subject>(subjects).map(([name, subject]) => ({ name, subject, times: [] as number[] }));
  for (const { subject } of runs) await subject(range(warmUp));
  for (const round of range(rounds)) {
    for (const { subject, times } of runs) times.push(...(await subject(range(perRound, warmUp + round * perRound))));
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

/** The median milliseconds to append a page and sync it, on the disk that holds the databases. */
export function syncTime(): number {
  const file = openSync(join(scratchFolder(), 'sync'), 'w');
  const times = range(200).map(() => {
    const started = performance.now();
    writeSync(file, Buffer.alloc(4096, 1));
    fdatasyncSync(file);
    return performance.now() - started;
  });
  closeSync(file);
  return median(times);
}
