import { asPendingWrite } from '../agent/pending-writes';
import { AgentError, ForgottenError } from '../common/agent-error';
import { inLine } from '../common/in-line';
import { documentActions } from '../memory/documents/document-actions';
import { type Action, type ActionRequest, conversationOf } from './action-request';
import { conversationActions } from './conversation-actions';
import { factActions } from './fact-actions';
import { graphActions, graphLineOf } from './graph-actions';
import { lifecycleActions } from './lifecycle-actions';
import { recallActions } from './recall-actions';
import { turnActions } from './turn-actions';

const ACTIONS = {
  ...factActions,
  ...conversationActions,
  ...recallActions,
  ...graphActions,
  ...documentActions,
  ...turnActions,
  ...lifecycleActions,
};

export type ActionName = keyof typeof ACTIONS;

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

const WRITES: ActionName[] = ['facts.set', 'messages.add', 'graph.merge', 'documents.add'];
const UNORDERED = [
  'flush',
  'reviews.list',
  ...Object.keys({ ...documentActions, ...turnActions, ...lifecycleActions }),
];

/** Whose memory the action is about. On a pool of connections, a burst of messages would otherwise commit in any order. */
function lineOf(name: ActionName, request: ActionRequest): string {
  const { client, settings } = request.agent;
  const agent = [client.id, settings.memory.agentId];
  if (name in graphActions) return JSON.stringify([...agent, 'graph', graphLineOf(name, request)]);
  const { audience } = conversationOf(request);
  return JSON.stringify([...agent, audience.holder ?? audience.history]);
}

/** The one way to an agent's memory for the action node and the admin routes. */
export async function runAction(name: unknown, request: ActionRequest): Promise<unknown> {
  const known = ACTION_NAMES.find((candidate) => candidate === name);
  if (!known) {
    const problem = name ? `There is no action "${String(name).slice(0, 40)}"` : 'No action was given';
    throw new AgentError('invalid-input', `${problem}. Set msg.action to one of: ${ACTION_NAMES.join(', ')}.`);
  }
  const action: Action = ACTIONS[known];
  if (request.isForgotten && WRITES.includes(known)) throw new ForgottenError();
  if (UNORDERED.includes(known)) return action(request);
  const result = inLine(lineOf(known, request), () => action(request));
  return WRITES.includes(known) ? asPendingWrite(request.agent, known, result) : result;
}
