import { AgentError } from '../../common/agent-error';
import type { Caller } from '../../common/ids';
import { formatCount } from '../../common/limits';
import { localDay } from '../../common/local-day';
import { distinctFamilyOf } from '../../deployment/family';
import type { AgentHandle } from '../agent-handle';

export class TokenLimitError extends AgentError {}

/** Refuses a turn whose user, or with no user whose session, has used up today's tokens. */
export async function checkTokenLimit(agent: AgentHandle, caller: Caller): Promise<void> {
  const { tokenLimit } = agent.settings;
  if (tokenLimit === 0) return;
  const day = localDay(new Date());
  let used = 0;
  for (const { client, settings } of distinctFamilyOf(agent)) {
    used += await client.call('tokensUsed', { agentId: settings.memory.agentId, caller, day });
  }
  if (used < tokenLimit) return;
  throw new TokenLimitError(
    'limit-exceeded',
    `This ${caller.userId === null ? 'session' : 'user'} has used ${formatCount(used)} tokens today; the limit (tokenLimit) is ${formatCount(tokenLimit)}. It starts afresh at midnight.`,
  );
}
