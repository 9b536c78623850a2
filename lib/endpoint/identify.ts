import type { IncomingHttpHeaders } from 'node:http';
import { unescape } from 'node:querystring';
import type { AgentHandle } from '../agent/agent-handle';
import { headerText } from '../common/header-text';
import { type Caller, callerOf, ownerOfSession, parseName, parseSessionId, parseUserId } from '../common/ids';
import { checkLength, LIMITS } from '../common/limits';
import { familyOf } from '../deployment/family';
import { sharedOwners } from '../deployment/graph-access';
import { graphScopeOf } from '../memory/audience';
import type { KeyHolder } from './keys';

export interface Identity {
  caller: Caller;
  userName: string | null;
}

function headerIn(headers: IncomingHttpHeaders, name: string): string {
  return headerText(String(headers[name] ?? ''));
}

/** Whether everyone who sends one session id shares a memory that the turn can read. */
function sharesSessions(agent: AgentHandle, caller: Caller): boolean {
  return familyOf(agent)
    .flatMap((member) => [member, ...sharedOwners(member, caller).owners])
    .some(({ settings }) => settings.memory.scope !== 'user');
}

/** The holder of a user's key chooses the session id, so under Session scope it must not be another's. */
function confined(agent: AgentHandle, caller: Caller, userId: string): Caller {
  const { memory, graphScope, graphEnabled } = agent.settings;
  if (graphEnabled && graphScopeOf({ scope: memory.scope, graphScope }) === 'agent') {
    agent.warn(
      'An endpoint has keys for single users, but this agent\'s graph is one for all: what one user teaches it, the others are told. Give its memory User scope, and graphScope "auto".',
    );
  }
  if (ownerOfSession(caller.sessionId) === userId || !sharesSessions(agent, caller)) return caller;
  const sessionId = `~key:${userId.replace(/[%/]/g, encodeURIComponent)}/${caller.sessionId}`;
  checkLength('The session id, with the user id before it,', sessionId, LIMITS.nameChars);
  return { sessionId, userId };
}

/** Who is asking. `named` is the body's `user`. A user's key is that user, whatever the request says. */
export function identify(
  agent: AgentHandle,
  holder: KeyHolder,
  headers: IncomingHttpHeaders,
  named: unknown,
): Identity {
  const userId =
    holder.userId ??
    parseUserId('X-User-Id', headerIn(headers, 'x-user-id')) ??
    parseUserId('The body\'s "user"', named) ??
    parseUserId('X-OpenWebUI-User-Id', headerIn(headers, 'x-openwebui-user-id'));
  const caller = callerOf(parseSessionId(headerIn(headers, 'x-session-id'), userId), userId);
  if (holder.userId !== null) return { caller: confined(agent, caller, holder.userId), userName: null };
  return { caller, userName: parseName('X-OpenWebUI-User-Name', unescape(headerIn(headers, 'x-openwebui-user-name'))) };
}
