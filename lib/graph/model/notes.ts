import { distinct } from '../../common/collections';
import { keyOf } from '../../storage/key-of';
import { inTimeOrder } from './claim-rules';
import { nameKey } from './names';
import type { Claim, Note } from './records';
import type { Source } from './types';
import { dayOf } from './when';

const ID_CHARS = 24;

/** What one source said: the value of a `note` claim. */
export type SaidNote = Pick<Note, 'kind' | 'text' | 'time' | 'about' | 'speakerId'>;

export type Wisher = Pick<Source, 'userId' | 'sessionId'>;

/** Whose a wish is: the user's, or with no user the session's. */
function wisherOf({ userId, sessionId }: Wisher): Wisher {
  return { userId, sessionId: userId === null ? sessionId : null };
}

export function holderKey(who: Wisher): string {
  const { userId, sessionId } = wisherOf(who);
  return keyOf('wisher', userId, sessionId).slice(0, 24);
}

export function sentenceKey(text: string): string {
  return nameKey(text).replace(/[.!。]$/, '');
}

export function wishId(layerId: string, text: string, wisher: Wisher): string {
  return keyOf(layerId, 'wish', sentenceKey(text), holderKey(wisher)).slice(0, ID_CHARS);
}

/** The same note always has the same id. A turn's event with no date is told from others by the day of the turn. */
export function noteId(layerId: string, { kind, text, time, speakerId }: SaidNote, source: Source): string {
  if (kind === 'wish') return wishId(layerId, text, source);
  const day = time ?? (source.runId === null ? null : dayOf(source.time));
  return keyOf(layerId, kind, sentenceKey(text), speakerId, day).slice(0, ID_CHARS);
}

/** Null when no claim states it. It has ended when it was withdrawn after it was last stated. */
export function noteFrom(id: string, claims: Claim[]): Note | null {
  const statements = inTimeOrder(claims.filter(({ aspect }) => aspect === 'note'));
  const said = statements.map(({ value }) => value as unknown as SaidNote);
  const [first, last] = [said[0], statements.at(-1)];
  if (!first || !last) return null;
  const { kind, text, time, speakerId } = first;
  const statedAt = last.source.time;
  return {
    id,
    kind,
    text,
    time,
    speakerId,
    about: distinct(said.flatMap(({ about }) => about)),
    wisher: kind === 'wish' ? wisherOf(last.source) : null,
    statedAt,
    ended: claims.some(({ aspect, source }) => aspect === 'withdrawal' && source.time >= statedAt),
  };
}
