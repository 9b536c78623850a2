import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../harness/node-red';
import { validator } from '../../lib/common/validator';

/** Every question is asked on this Monday, so that "now" and "next month" have one right answer. */
export const ASKED_ON = '2026-06-15';

export const SETS = ['tuning', 'held-out'] as const;
export type SetName = (typeof SETS)[number];

export interface Question {
  /** Asked in a new session, so it must make sense by itself. */
  ask: string;
  /** The right answer, for the judge. */
  answer: string;
  /** For a run with no judge: a regular expression that a right answer matches, in any case. */
  match: string;
}

export interface Conversation {
  id: string;
  domain: 'home' | 'plant' | 'support' | 'personal';
  language: string;
  /** What makes it hard, such as "correction" or "role play". */
  covers: string[];
  userName?: string;
  /** `on` is a day before `ASKED_ON`. The assistant's replies are fixed. */
  turns: { on: string; user: string; assistant: string }[];
  questions: Question[];
  /** Claims that a careless reader would take from the conversation, and that are false or were never stated. */
  neverStore: string[];
}

const TEXT = { type: 'string', minLength: 1 };
const listOf = (properties: Record<string, object>): object => ({
  type: 'array',
  minItems: 1,
  items: { type: 'object', properties, required: Object.keys(properties), additionalProperties: false },
});

const checkShape = validator<Conversation>({
  type: 'object',
  required: ['id', 'domain', 'language', 'covers', 'turns', 'questions', 'neverStore'],
  additionalProperties: false,
  properties: {
    id: { type: 'string', pattern: '^[a-z0-9-]+$' },
    domain: { enum: ['home', 'plant', 'support', 'personal'] },
    language: TEXT,
    covers: { type: 'array', items: TEXT },
    userName: TEXT,
    turns: listOf({ on: { type: 'string', pattern: String.raw`^\d{4}-\d\d-\d\d$` }, user: TEXT, assistant: TEXT }),
    questions: listOf({ ask: TEXT, answer: TEXT, match: TEXT }),
    neverStore: { type: 'array', items: TEXT },
  },
});

export function patternOf({ match }: Question): RegExp {
  return new RegExp(match, 'isu');
}

function checkConversation(item: unknown, place: string): Conversation {
  const conversation = checkShape(item, place);
  const days = [...conversation.turns.map(({ on }) => on), ASKED_ON];
  if (days.join() !== days.toSorted().join() || days.at(-2) === ASKED_ON) {
    throw new Error(`${place}: the turns must be in order, and before ${ASKED_ON}.`);
  }
  const unfit = conversation.questions.findIndex((question) => !patternOf(question).test(question.answer));
  if (unfit >= 0) throw new Error(`${place}.questions[${unfit}]: "match" does not match its own "answer".`);
  return conversation;
}

/** Each JSON file in the set's folder holds a list of conversations. */
export function readConversations(set: SetName): Conversation[] {
  const folder = join(PACKAGE_ROOT, 'eval', 'learning', set);
  return readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) =>
      (JSON.parse(readFileSync(join(folder, file), 'utf8')) as unknown[]).map((item, index) =>
        checkConversation(item, `${set}/${file}[${index}]`),
      ),
    );
}
