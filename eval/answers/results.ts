import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { distinct, groupBy } from '../../lib/common/collections';
import type { Asked } from './sample';

export interface Result {
  question: string;
  expected?: string;
  category?: number;
  /** The models and the budget. */
  setup: string;
  reply: string;
  judge?: string;
  right?: boolean;
}

/** Written after each change, so that a run that was stopped goes on where it was. */
export class Results {
  private readonly file: string;
  private readonly byId: Record<string, Result>;

  constructor(folder: string) {
    mkdirSync(folder, { recursive: true });
    this.file = join(folder, 'results.json');
    this.byId = existsSync(this.file) ? JSON.parse(readFileSync(this.file, 'utf8')) : {};
  }

  get({ id }: Asked): Result | undefined {
    return this.byId[id];
  }

  set({ id }: Asked, result: Result): void {
    this.byId[id] = result;
    writeFileSync(this.file, JSON.stringify(this.byId, null, 2));
  }
}

export function report(answered: Result[], asked: number): string {
  const judged = answered.filter(({ right }) => right !== undefined);
  const head = `${answered.length} of ${asked} questions answered by ${distinct(answered.map(({ setup }) => setup)).join('; ')}.`;
  if (judged.length === 0) return `${head}\nNone is judged. Set JUDGE_MODEL, and pass the same --out.`;
  const tally = (some: Result[]): string => `${some.filter(({ right }) => right).length} of ${some.length}`;
  const categories = [...groupBy(judged, ({ category = 0 }) => category)].sort(([a], [b]) => a - b);
  return [
    head,
    `${tally(judged)} right, as labelled by the model ${distinct(judged.map(({ judge }) => judge)).join(', ')}.`,
    ...categories.map(([category, own]) => `  category ${category}: ${tally(own)}`),
  ].join('\n');
}
