import type { Caller } from '../../memory/memory-ref';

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
