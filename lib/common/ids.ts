import { AgentError } from './agent-error';
import { checkLength, LIMITS } from './limits';

export type Scope = 'session' | 'user';

/** Who is talking. */
export interface Caller {
  sessionId: string;
  userId: string | null;
  /** The groups that the user may read in private. Nothing stores them but a paused turn. */
  groups?: string[];
}

const USER_SESSION_PREFIX = '~user:';

export const GROUP_SESSION_PREFIX = '~group:';

export const DEFAULT_SESSION = 'default';

/** The one session of a user who sends no session id. Nobody else may name it: see `parseSessionId`. */
function sessionOfUser(userId: string): string {
  return USER_SESSION_PREFIX + userId;
}

/** The user whose own session this is, if it is one. */
export function ownerOfSession(sessionId: string): string | undefined {
  return sessionId.startsWith(USER_SESSION_PREFIX) ? sessionId.slice(USER_SESSION_PREFIX.length) : undefined;
}

/** A group is stored as a session that its members share. No message may name it: see `parseSessionId`. */
export function sessionOfGroup(groupId: string): string {
  return GROUP_SESSION_PREFIX + groupId;
}

/** The group whose session this is, if it is one. */
export function groupOfSession(sessionId: string | null): string | null {
  return sessionId?.startsWith(GROUP_SESSION_PREFIX) ? sessionId.slice(GROUP_SESSION_PREFIX.length) : null;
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

/** A session id by which an operator names stored data; a user's own session and a group's are allowed. */
export function parseStoredSessionId(value: unknown): string | null {
  const prefix = [USER_SESSION_PREFIX, GROUP_SESSION_PREFIX].find(
    (it) => typeof value === 'string' && value.startsWith(it),
  );
  if (!prefix) return parseId('The session id', value);
  return prefix + (parseId('The session id', String(value).slice(prefix.length)) ?? '');
}

/** A session id sent with a message of `userId`. */
export function parseSessionId(value: unknown, userId: string | null): string | null {
  const id = unlessBlank(parseStoredSessionId(value));
  if (groupOfSession(id) !== null) {
    throw new AgentError(
      'invalid-input',
      `Session ids that start with "${GROUP_SESSION_PREFIX}" are reserved for groups. Set the node's groupId instead.`,
    );
  }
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

/** A list of group ids, or one. `what` opens the sentence of the error. */
export function parseGroups(what: string, value: unknown): string[] {
  const given: unknown[] = Array.isArray(value) ? value : [value];
  const ids = new Set(
    given.flatMap((id, index) => parseId(Array.isArray(value) ? `${what}, at [${index}],` : what, id) ?? []),
  );
  if (ids.size <= LIMITS.groups) return [...ids];
  throw new AgentError('limit-exceeded', `${what} has ${ids.size} groups; the limit is ${LIMITS.groups}. Send fewer.`);
}

/** The caller in a group if there is one, else in private, with the groups that they may read. */
export function amongGroups(caller: Caller, groupId: string | null, groups: string[]): Caller {
  const { sessionId, userId } = caller;
  if (groupId !== null) return { sessionId: sessionOfGroup(groupId), userId };
  return groups.length > 0 ? { sessionId, userId, groups } : caller;
}
