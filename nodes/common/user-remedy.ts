import { AgentError } from '../../lib/common/agent-error';
import type { TypedSetting } from './config-reader';

const USUAL_REMEDY = 'Set msg.userId';

function remedyFor({ type, value }: TypedSetting): string {
  const isProperty = value !== '' && ['msg', 'flow', 'global', 'env'].includes(type);
  return isProperty ? `Set ${type}.${value}` : 'Set the node\'s "User id"';
}

/** The memory knows nothing of a node's settings, so its `user-required` names the usual property. This names the node's. */
export function withUserRemedy(error: AgentError, userId: TypedSetting): AgentError {
  if (error.code !== 'user-required') return error;
  return new AgentError(
    error.code,
    error.message.replace(USUAL_REMEDY, () => remedyFor(userId)),
  );
}
