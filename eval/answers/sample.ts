import { createHash } from 'node:crypto';
import type { Conversation, Question } from '../../bench/recall/datasets';
import { userOf } from '../../bench/recall/quality';
import { compareText } from '../../lib/common/collections';

export interface Asked extends Question {
  id: string;
  userId: string;
}

/** The same seed gives the same questions, and a larger sample holds a smaller one. */
export function sampleOf(conversations: Conversation[], size: number, seed: string): Asked[] {
  const all = conversations.flatMap(({ questions }, user) =>
    questions.map((question, place) => ({ ...question, id: `${user}-${place}`, userId: userOf(user) })),
  );
  const lotOf = ({ id }: Asked): string => createHash('sha256').update(`${seed} ${id}`).digest('hex');
  return all.sort((a, b) => compareText(lotOf(a), lotOf(b))).slice(0, size);
}
