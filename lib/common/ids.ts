import { AgentError } from './agent-error';
import { checkLength, LIMITS } from './limits';

export type Scope = 'session' | 'user';

/** Who is talking. */
export interface Caller {
  sessionId: string;
  userId: string | null;
}

const USER_SESSION_PREFIX = '~user:';

export const DEFAULT_SESSION = 'default';

/** The one session of a user who sends no session id. Nobody else may name it: see `parseSessionId`. */
function sessionOfUser(userId: string): string {
  return USER_SESSION_PREFIX + userId;
}

/** The user whose own session this is, if it is one. */
export function ownerOfSession(sessionId: string): string | undefined {
  return sessionId.startsWith(USER_SESSION_PREFIX) ? sessionId.slice(USER_SESSION_PREFIX.length) : undefined;
}

/** An id from outside as a string, or null when there is none. `what` opens the sentence of the error. */
export function parseId(what: string, value: unknown): string | null {
  if (value === undefined || value === null || value === '') return null;
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new AgentError('invalid-input', `${what} is a number too large to be exact. Send it as a string.`);
  }
  if (typeof value !== 'string' && typeof value !== 'bigint' && !Number.isFinite(value)) {
    const found = typeof value === 'number' ? 'NaN' : Array.isArray(value) ? 'a list' : `of type ${typeof value}`;
    throw new AgentError('invalid-input', `${what} must be a string or a number, but it is ${found}.`);
  }
  const id = String(value);
  checkLength(what, id, LIMITS.nameChars);
  return id;
}

/** An empty form field often arrives as a space. All who send one would share a memory. */
function unlessBlank(id: string | null): string | null {
  return id !== null && /[^\s\p{Cf}]/u.test(id) ? id : null;
}

/** The id of the user who sent a message. */
export function parseUserId(what: string, value: unknown): string | null {
  return unlessBlank(parseId(what, value));
}

/** A session id by which an operator names stored data; a user's own session is allowed. */
export function parseStoredSessionId(value: unknown): string | null {
  if (typeof value !== 'string' || !value.startsWith(USER_SESSION_PREFIX)) return parseId('The session id', value);
  return sessionOfUser(parseId('The session id', value.slice(USER_SESSION_PREFIX.length)) ?? '');
}

/** A session id sent with a message of `userId`. */
export function parseSessionId(value: unknown, userId: string | null): string | null {
  const id = unlessBlank(parseStoredSessionId(value));
  if (id?.startsWith(USER_SESSION_PREFIX) && (userId === null || id !== sessionOfUser(userId))) {
    throw new AgentError(
      'invalid-input',
      `Session ids that start with "${USER_SESSION_PREFIX}" are reserved for that user's own session. Choose another id.`,
    );
  }
  return id;
}

/** A speaker's name on one line, or null when there is none. */
export function parseName(what: string, value: unknown): string | null {
  return parseId(what, value)?.replace(/\s+/g, ' ').trim() || null;
}

/** Who is talking when the session is automatic: the given session, else the user's own, else the default. */
export function callerOf(sessionId: string | null, userId: string | null): Caller {
  return { sessionId: sessionId ?? (userId === null ? DEFAULT_SESSION : sessionOfUser(userId)), userId };
}
