import { groupOfSession } from '../../../../lib/common/ids';
import { dotted, sessionLabel } from '../../../ui/format';
import type { RunningAgent, SessionLink } from '../../tab-props';

/** Under User scope, each user of a session has a history of their own. */
export function historyKey(scope: RunningAgent['scope'], { sessionId, userId }: SessionLink): string {
  return JSON.stringify([sessionId, scope === 'user' && groupOfSession(sessionId) === null ? userId : null]);
}

export function historyLabel(scope: RunningAgent['scope'], { sessionId, userId }: SessionLink): string {
  const label = sessionLabel(sessionId);
  return scope === 'user' && label === sessionId ? dotted(sessionId, userId) : label;
}
