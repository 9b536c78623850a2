import type { Node } from 'node-red';
import { AgentError, InternalError, toAgentError } from '../../lib/common/agent-error';

/** The error as a flow may see it. Node-RED logs no stack of an error that a Catch node takes, so ours is logged here. */
export function reportable(node: Node, thrown: unknown): AgentError {
  const error = toAgentError(thrown);
  if (error instanceof InternalError) node.error(error.stack);
  return error;
}
