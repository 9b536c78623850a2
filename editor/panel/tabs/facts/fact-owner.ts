import { sessionLabel } from '../../common/format';
import type { RunningAgent, SessionLink } from '../../tab-props';

type Scope = RunningAgent['scope'];

/** As the routes take it. */
export type FactOwner = { sessionId: string } | { userId: string };

export function factOwner(scope: Scope, id: string): FactOwner {
  return scope === 'user' ? { userId: id } : { sessionId: id };
}

export function ownerIdOf(scope: Scope, { sessionId, userId }: SessionLink): string | undefined {
  return scope === 'user' ? (userId ?? undefined) : sessionId;
}

export function ownerLabel(scope: Scope, id: string): string {
  return scope === 'user' ? id : sessionLabel(id);
}
