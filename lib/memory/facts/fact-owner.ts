import type { ExpressionBuilder, Expression, SqlBool } from 'kysely';
import { AgentError } from '../../common/agent-error';
import type { FactRow, Tables } from '../../storage/tables';
import { type Caller, historyUser, type MemoryRef } from '../memory-ref';

export type FactOwner = Pick<FactRow, 'agent_id' | 'scope' | 'session_id' | 'user_id'>;

export function userRequired(): AgentError {
  return new AgentError(
    'user-required',
    'This memory has User scope, but the message has no user id. Set msg.userId, or change the scope to Session.',
  );
}

export function factOwner(memory: MemoryRef, caller: Caller): FactOwner {
  const agent_id = memory.agentId;
  if (memory.scope === 'session') return { agent_id, scope: 'session', session_id: caller.sessionId, user_id: '' };
  if (caller.userId === null) throw userRequired();
  return { agent_id, scope: 'user', session_id: '', user_id: caller.userId };
}

/** A summary belongs to one history, whatever the scope. */
export function summaryOwner(memory: MemoryRef, caller: Caller): FactOwner {
  const user_id = historyUser(memory, caller) ?? '';
  return { agent_id: memory.agentId, scope: 'session', session_id: caller.sessionId, user_id };
}

export function ownedBy(owner: FactOwner): (eb: ExpressionBuilder<Tables, 'facts'>) => Expression<SqlBool> {
  return (eb) => eb.and(owner);
}
