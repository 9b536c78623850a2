import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../lib/common/collections';
import { type Conversation, patternOf } from './conversations';
import type { Learnt } from './converse';
import type { Verdict } from './judge';

export interface Result extends Learnt {
  model: string;
  graphTool: boolean;
  replies: string[];
  verdict?: Verdict & { judge: string };
}

type Scored = Result & { conversation: Conversation };

/** A file for each finished conversation, so that a slow run can be stopped and taken up again. */
export class Results {
  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true });
  }

  get({ id }: Conversation): Result | undefined {
    const file = join(this.folder, `${id}.json`);
    return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Result) : undefined;
  }

  set({ id }: Conversation, result: Result): void {
    writeFileSync(join(this.folder, `${id}.json`), JSON.stringify(result, null, 2));
  }

  of(conversations: Conversation[]): Scored[] {
    return conversations.flatMap((conversation) => {
      const result = this.get(conversation);
      return result ? [{ ...result, conversation }] : [];
    });
  }
}

function share(marks: boolean[]): string {
  const right = marks.filter(Boolean).length;
  return `${right} of ${marks.length} (${Math.round((100 * right) / Math.max(1, marks.length))}%)`;
}

function matches({ conversation, replies }: Scored): boolean[] {
  return conversation.questions.map((question, index) => patternOf(question).test(replies[index] ?? ''));
}

function verdictLines(judged: Scored[]): string[] {
  const marksOf = (results: Scored[]): boolean[] => results.flatMap(({ verdict }) => verdict?.right ?? []);
  const by = (key: 'domain' | 'language'): string =>
    [...groupBy(judged, ({ conversation }) => conversation[key])]
      .map(([name, results]) => `${name} ${share(marksOf(results))}`)
      .join(', ');
  const unsaid = judged.flatMap(({ verdict }) => verdict?.unsaid ?? []);
  return [
    `Judged by ${[...new Set(judged.map(({ verdict }) => verdict?.judge))].join(', ')} (model-labelled):`,
    `  Right answers: ${share(marksOf(judged))}`,
    `    ${by('domain')}`,
    `    ${by('language')}`,
    `  Conversations with every answer right: ${share(judged.map((result) => marksOf([result]).every(Boolean)))}`,
    `  Stored lines that the user did not say: ${unsaid.length} of ${judged.flatMap(({ stored }) => stored).length}`,
  ];
}

/** Totals only, so that it gives nothing of a held-out conversation away. */
export function report(results: Scored[], total: number): string {
  const models = new Set(results.map(({ model, graphTool }) => `${model}${graphTool ? ' with memory_graph' : ''}`));
  const judged = results.filter(({ verdict }) => verdict);
  const sum = (count: (result: Scored) => number): number => results.reduce((all, result) => all + count(result), 0);
  return [
    `${results.length} of ${total} conversations, learnt and answered by ${[...models].join(', ') || 'no model'}.`,
    'Each question was asked in a new session, from the graph and notes alone: no history, recall or facts.',
    `Lines stored: ${sum(({ stored }) => stored.length)}. Items dropped: ${sum(({ dropped }) => dropped.length)}. Turns not learnt: ${sum(({ failedTurns }) => failedTurns)}.`,
    `Answers that match their pattern (a rough check of key words): ${share(results.flatMap(matches))}`,
    ...(judged.length > 0 ? verdictLines(judged) : ['No judge was named, so what was stored is not scored.']),
  ].join('\n');
}
