import { v5 as nameBasedUuid, v7 as uuid } from 'uuid';
import { type AgentHandle, conversationWith } from '../agent/agent-handle';
import { AgentError, InternalError } from '../common/agent-error';
import { mapInBatches } from '../common/batches';
import { groupBy } from '../common/collections';
import {
  callerOf,
  groupOfSession,
  ownerOfSession,
  parseId,
  parseName,
  parseSessionId,
  parseUserId,
} from '../common/ids';
import { checkLength, formatCount, LIMITS } from '../common/limits';
import { memberOf } from '../common/member-label';
import { parseTime } from '../common/parse-time';
import { validator } from '../common/validator';
import { extractionJobs } from '../jobs/learning/extraction-jobs';
import { checkSpeaker, holderOf } from '../memory/audience';
import type { Caller } from '../memory/memory-ref';
import type { NewJob } from '../storage/jobs';
import type { AddedMessages } from '../worker/operations/memory-operations';
import { type ActionRequest, conversationOf } from './action-request';
import { stepsOf } from './message-steps';

/** Ids made from a flow's own ids depend on it. */
const ID_NAMESPACE = '6f0c5a52-7c1e-4d0b-9a57-0d6f3f1b8e24';
const PARSED_AT_ONCE = 500;

interface Message {
  id: string;
  /** The flow gave it an id, so it may be stored already. */
  isNamed: boolean;
  role: 'user' | 'assistant';
  text: string;
  name: string | null;
  time: string;
  caller: Caller;
  /** The same for all messages of one history. */
  history: string;
}

type Turn = [Message, ...Message[]];

const checkMessage = validator<
  Pick<Message, 'role' | 'text'> & Record<'id' | 'name' | 'time' | 'sessionId' | 'userId', unknown>
>({
  type: 'object',
  required: ['role', 'text'],
  properties: { role: { enum: ['user', 'assistant'] }, text: { type: 'string' } },
});

/** In a group, every message is the group's. Elsewhere one may name its own session and user. */
function senderOf(request: ActionRequest, ids: { sessionId: unknown; userId: unknown }, place: string): Caller {
  const caller = request.caller();
  const userId = parseUserId(`${place}.userId`, ids.userId) ?? caller.userId;
  if (groupOfSession(caller.sessionId) !== null) return { sessionId: caller.sessionId, userId };
  const sharedSession = ownerOfSession(caller.sessionId) === undefined ? request.givenIds().sessionId : null;
  return callerOf(parseSessionId(ids.sessionId, userId) ?? sharedSession, userId);
}

function parseMessage(request: ActionRequest, item: unknown, place: string): Message {
  const { id, role, text, name, time, ...ids } = checkMessage(item, place);
  checkLength(`${place}.text`, text, LIMITS.messageChars);
  if (text.trim() === '') throw new AgentError('invalid-input', `${place}.text is empty. Leave that message out.`);
  const caller = senderOf(request, ids, place);
  const { memory, audience } = conversationWith(request.agent, caller);
  if (role === 'user') checkSpeaker(audience);
  else holderOf(audience);
  const givenId = parseId(`${place}.id`, id);
  const { sessionId, userId } = audience.history;
  return {
    // Chat services number their messages within each chat.
    id:
      givenId === null
        ? uuid()
        : nameBasedUuid(JSON.stringify([memory.agentId, sessionId, userId, role, givenId]), ID_NAMESPACE),
    isNamed: givenId !== null,
    role,
    text,
    name: parseName(`${place}.name`, name),
    time:
      time === undefined || time === null || time === '' ? new Date().toISOString() : parseTime(`${place}.time`, time),
    caller,
    history: JSON.stringify(audience.history),
  };
}

/** A turn is a user's message and the answer that follows it; any other message is a turn by itself. */
function turnsOf(messages: Message[]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const open = turns.at(-1);
    if (message.role === 'assistant' && open?.at(-1)?.role === 'user') open.push(message);
    else turns.push([message]);
  }
  return turns;
}

/** The turns in order, in stretches of one speaker. */
function stretchesOf(turns: Turn[]): [Turn, ...Turn[]][] {
  const stretches: [Turn, ...Turn[]][] = [];
  for (const turn of turns) {
    const open = stretches.at(-1);
    if (open && open[0][0].caller.userId === turn[0].caller.userId) open.push(turn);
    else stretches.push([turn]);
  }
  return stretches;
}

function jobsFor(agent: AgentHandle, caller: Caller, runId: string, turn: Message[]): NewJob[] {
  const { learnFromReplies } = agent.settings;
  const question = turn.find(({ role }) => role === 'user');
  const answer = turn.find(({ role }) => role === 'assistant');
  const first = question ?? (learnFromReplies ? answer : undefined);
  if (!first) return [];
  const speaker = { userId: caller.userId, name: question?.name ?? null };
  const texts = { message: question?.text ?? '', reply: answer?.text ?? '', toolResults: [] };
  return extractionJobs(agent, caller, runId, { time: first.time, speaker, learnFromReplies, ...texts });
}

function toAdded({ agent, learn }: ActionRequest, turns: [Turn, ...Turn[]], summarize: boolean): AddedMessages {
  const { context, contextSize } = agent.settings;
  const { caller } = turns[0][0];
  const named = turns.map((turn) => ({
    turn,
    runId: turn[0].isNamed ? nameBasedUuid(turn[0].id, ID_NAMESPACE) : uuid(),
  }));
  const events = named.flatMap(({ turn, runId }) =>
    turn.map(({ id, role, text, name, time }) => ({
      id,
      time,
      runId,
      ...caller,
      method: role === 'user' ? ('agent.request' as const) : ('agent.response' as const),
      content: {
        text,
        name: name ?? undefined,
        member: role === 'user' ? memberOf(caller) : undefined,
        imported: true as const,
      },
    })),
  );
  const jobs = learn ? named.flatMap(({ turn, runId }) => jobsFor(agent, caller, runId, turn)) : [];
  return {
    ...conversationWith(agent, caller),
    events,
    hasGivenIds: turns.some((turn) => turn.some(({ isNamed }) => isNamed)),
    followUp: { jobs, keepVerbatim: summarize && context === 'summary' ? contextSize : undefined },
  };
}

async function parseMessages(request: ActionRequest): Promise<Message[]> {
  const { payload } = request;
  if (!Array.isArray(payload)) return [parseMessage(request, payload, 'payload')];
  return mapInBatches(payload, PARSED_AT_ONCE, (item, index) => parseMessage(request, item, `payload[${index}]`));
}

function cutOff(error: unknown, stored: number): unknown {
  if (stored === 0 || !(error instanceof AgentError) || error instanceof InternalError) return error;
  const outcome = `${formatCount(stored)} of the messages were stored before that, and those without an id would be doubled.`;
  return new AgentError(error.code, `${error.message} ${outcome}`);
}

/** Checks all of the messages before it stores any. Returns their event ids, in order, and how many were new. */
export async function storeMessages(
  request: ActionRequest,
  { summarize }: { summarize: boolean },
): Promise<{ ids: string[]; stored: number }> {
  const { agent } = request;
  const { memory } = conversationOf(request);
  const messages = await parseMessages(request);
  const distinct = new Map(messages.map((message) => [message.id, message])).values();
  let stored = 0;
  for (const step of stepsOf([...groupBy(distinct, ({ history }) => history).values()].flatMap(turnsOf))) {
    const sessions = [...groupBy(step, ([first]) => first.history).values()]
      .flatMap(stretchesOf)
      .map((turns) => toAdded(request, turns, summarize));
    stored += await agent.client
      .call('addMessages', { memory, sessions })
      .catch((error: unknown) => Promise.reject(cutOff(error, stored)));
  }
  return { ids: messages.map((message) => message.id), stored };
}

export async function addMessages(request: ActionRequest): Promise<string[]> {
  const { ids } = await storeMessages(request, { summarize: true });
  request.agent.wake();
  return ids;
}
