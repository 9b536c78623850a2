import { groupOfSession } from '../../../../lib/common/ids';
import { exactly, sessionLabel } from '../../../ui/format';
import type { RunningAgent, SessionLink } from '../../tab-props';

/** As the routes take it. A group is named by its session. */
export type FactOwner = { sessionId: string } | { userId: string };

export function isGroup(owner: FactOwner): boolean {
  return 'sessionId' in owner && groupOfSession(owner.sessionId) !== null;
}

/** Whose facts a turn of that history writes. Undefined when it lacks the user that the scope needs. */
export function ownerOf(scope: RunningAgent['scope'], { sessionId, userId }: SessionLink): FactOwner | undefined {
  if (scope === 'session' || isGroup({ sessionId })) return { sessionId };
  return userId === null ? undefined : { userId };
}

export function ownerKey(owner: FactOwner | undefined): string {
  return JSON.stringify(owner ?? null);
}

export function ownerLabel(owner: FactOwner): string {
  return 'userId' in owner ? exactly(owner.userId) : sessionLabel(owner.sessionId);
}

/** The ids by which the routes reach one fact. In a group, that of no member is everyone's. */
export function factAddress(owner: FactOwner, memberId: string | undefined): object {
  if (!isGroup(owner)) return owner;
  return memberId ? { ...owner, userId: memberId } : { ...owner, forGroup: true };
}
