import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import type { FactRow, Tables } from '../../storage/tables';
import { type Audience, holderOf } from '../audience';
import type { MemoryRef } from '../memory-ref';

export type FactOwner = Pick<FactRow, 'agent_id' | 'scope' | 'session_id' | 'user_id'>;

/** In a group, a fact is its member's, or with `forGroup` everyone's. */
export function factOwner(memory: MemoryRef, audience: Audience, forGroup = false): FactOwner {
  const { scope, id } = holderOf(audience);
  const member = audience.groupId === null || forGroup ? '' : (audience.caller.userId ?? '');
  return { agent_id: memory.agentId, scope, session_id: '', user_id: member, [`${scope}_id`]: id };
}

/** A summary belongs to one history, whatever the scope. */
export function summaryOwner(memory: MemoryRef, { history }: Audience): FactOwner {
  return { agent_id: memory.agentId, scope: 'session', session_id: history.sessionId, user_id: history.userId ?? '' };
}

export function ownedBy(owner: FactOwner): (eb: ExpressionBuilder<Tables, 'facts'>) => Expression<SqlBool> {
  return (eb) => eb.and(owner);
}
