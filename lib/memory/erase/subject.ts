import { type RawBuilder, sql } from 'kysely';
import type { Caller } from '../memory-ref';

/** Whose data is meant. With both ids, that user's part of that session; with neither, all of an agent's. */
export interface Subject {
  sessionId: string | null;
  userId: string | null;
}

/** The columns that a row of the subject has. */
export function columnsOf({ sessionId, userId }: Subject): { session_id?: string; user_id?: string } {
  return { ...(sessionId !== null && { session_id: sessionId }), ...(userId !== null && { user_id: userId }) };
}

export function covers(subject: Subject, { sessionId, userId }: Caller): boolean {
  return (subject.sessionId ?? sessionId) === sessionId && (subject.userId ?? userId) === userId;
}

/** True for an event that shows someone else to have used its session. A flow's write with no user does not. */
export function byAnother(userId: string | null): RawBuilder<boolean> {
  return sql`(user_id <> ${userId} or (user_id is null and method in ('agent.request', 'agent.response')))`;
}
