import { AgentError } from '../../common/agent-error';
import type { Action, ActionRequest } from './action-request';
import { conversationActions } from './conversation-actions';
import { factActions } from './fact-actions';
import { graphActions } from './graph-actions';
import { lifecycleActions } from './lifecycle-actions';

const ACTIONS = { ...factActions, ...conversationActions, ...graphActions, ...lifecycleActions };

export type ActionName = keyof typeof ACTIONS;

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

/** The one way to an agent's memory for the action node and the admin routes. */
export async function runAction(name: unknown, request: ActionRequest): Promise<unknown> {
  const known = ACTION_NAMES.find((candidate) => candidate === name);
  if (!known) {
    const problem = name ? `There is no action "${String(name).slice(0, 40)}"` : 'No action was given';
    throw new AgentError('invalid-input', `${problem}. Set msg.action to one of: ${ACTION_NAMES.join(', ')}.`);
  }
  const action: Action = ACTIONS[known];
  return action(request);
}
