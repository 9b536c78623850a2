import { AgentError, ForgottenError } from '../common/agent-error';
import { type Action, type ActionRequest, conversationOf } from './action-request';
import { conversationActions } from './conversation-actions';
import { factActions } from './fact-actions';
import { graphActions } from './graph-actions';
import { lifecycleActions } from './lifecycle-actions';
import { recallActions } from './recall-actions';
import { turnActions } from './turn-actions';

const ACTIONS = {
  ...factActions,
  ...conversationActions,
  ...recallActions,
  ...graphActions,
  ...turnActions,
  ...lifecycleActions,
};

export type ActionName = keyof typeof ACTIONS;

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

const WRITES: ActionName[] = ['facts.set', 'messages.add', 'graph.merge'];
const UNORDERED = ['flush', 'reviews.list', ...Object.keys({ ...turnActions, ...lifecycleActions })];

const lastInLine = new Map<string, Promise<unknown>>();

/** Whose memory the action is about. */
function lineOf(name: ActionName, request: ActionRequest): string {
  const { client, settings } = request.agent;
  const audience = name in graphActions ? null : conversationOf(request).audience;
  return JSON.stringify([client.id, settings.memory.agentId, audience?.holder ?? audience?.history]);
}

/** On a pool of connections, a burst of messages would otherwise commit in any order. */
function inLine(line: string, work: () => Promise<unknown>): Promise<unknown> {
  const result = (lastInLine.get(line) ?? Promise.resolve()).then(work);
  const ended = result.catch(() => {});
  lastInLine.set(line, ended);
  void ended.then(() => lastInLine.get(line) === ended && lastInLine.delete(line));
  return result;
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
  return UNORDERED.includes(known) ? action(request) : inLine(lineOf(known, request), () => action(request));
}
