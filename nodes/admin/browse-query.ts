import type { Request } from 'express';
import { AgentError } from '../../lib/common/agent-error';
import { callerOf, parseId, parseStoredSessionId, sessionOfGroup } from '../../lib/common/ids';
import { LIMITS } from '../../lib/common/limits';
import { validator } from '../../lib/common/validator';
import type { SearchQuery } from '../../lib/memory/browse/browse-types';
import type { Caller } from '../../lib/memory/memory-ref';

const DEFAULT_PAGE = 50;
const LARGEST_PAGE = 200;

/** Room for an id with the prefix of a user's own session. */
const TEXT = { type: 'string', maxLength: 2 * LIMITS.nameChars };

const readQuery = validator<{ limit?: string; cursor?: string; search?: string }>({
  type: 'object',
  properties: { limit: TEXT, cursor: TEXT, search: TEXT },
});

export function pageQueryOf(request: Request): SearchQuery {
  const { limit = String(DEFAULT_PAGE), cursor, search = '' } = readQuery(request.query, 'query');
  if (!/^[1-9]\d*$/.test(limit) || Number(limit) > LARGEST_PAGE) {
    throw new AgentError('invalid-input', `query.limit must be a whole number from 1 to ${LARGEST_PAGE}.`);
  }
  return { limit: Number(limit), cursor: cursor || undefined, search };
}

/** Whose stored data a query or a body names. A user with no session means that user's own session. */
export function namedCaller(ids: { sessionId?: unknown; userId?: unknown; groupId?: unknown }): Caller {
  const groupId = parseId('The group id', ids.groupId);
  const sessionId = groupId === null ? parseStoredSessionId(ids.sessionId) : sessionOfGroup(groupId);
  const userId = parseId('The user id', ids.userId);
  if (sessionId === null && userId === null) throw new AgentError('invalid-input', 'Give a sessionId or a userId.');
  return callerOf(sessionId, userId);
}
