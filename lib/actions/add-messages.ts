import { v7 as uuid } from 'uuid';
import { type AgentHandle, conversationWith } from '../agent/agent-handle';
import { AgentError } from '../common/agent-error';
import { parseName, parseSessionId } from '../common/ids';
import { checkLength, LIMITS } from '../common/limits';
import { parseTime } from '../common/parse-time';
import { validator } from '../common/validator';
import { extractionJobs } from '../jobs/learning/extraction-jobs';
import type { Caller } from '../memory/memory-ref';
import type { NewJob } from '../storage/jobs';
import type { AddedMessages } from '../worker/operations/memory-operations';
import { type ActionRequest, userConversationOf } from './action-request';

interface Message {
  id: string;
  role: 'user' | 'assistant';
  text: string;
  name: string | null;
  time: string;
  sessionId: string;
}

const checkMessage = validator<Pick<Message, 'role' | 'text'> & Record<'name' | 'time' | 'sessionId', unknown>>({
  type: 'object',
  required: ['role', 'text'],
  properties: { role: { enum: ['user', 'assistant'] }, text: { type: 'string' } },
});

function messageOf(item: unknown, place: string, caller: Caller): Message {
  const { role, text, name, time, sessionId } = checkMessage(item, place);
  checkLength(`${place}.text`, text, LIMITS.messageChars);
  if (text.trim() === '') throw new AgentError('invalid-input', `${place}.text is empty. Leave that message out.`);
  return {
    id: uuid(),
    role,
    text,
    name: parseName(`${place}.name`, name),
    time:
      time === undefined || time === null || time === '' ? new Date().toISOString() : parseTime(`${place}.time`, time),
    sessionId: parseSessionId(sessionId, caller.userId) ?? caller.sessionId,
  };
}

/** A turn is a user's message and the answer that follows it; any other message is a turn by itself. */
function turnsBySession(messages: Message[]): Map<string, Message[][]> {
  const sessions = new Map<string, Message[][]>();
  for (const message of messages) {
    const turns = sessions.get(message.sessionId) ?? [];
    sessions.set(message.sessionId, turns);
    const open = turns.at(-1);
    if (message.role === 'assistant' && open?.at(-1)?.role === 'user') open.push(message);
    else turns.push([message]);
  }
  return sessions;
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

function sessionOf({ agent, learn }: ActionRequest, caller: Caller, turns: Message[][]): AddedMessages {
  const { context, contextSize } = agent.settings;
  const runs = turns.map((turn) => ({ turn, runId: uuid() }));
  const events = runs.flatMap(({ turn, runId }) =>
    turn.map(({ id, role, text, name, time }) => ({
      id,
      time,
      runId,
      ...caller,
      method: role === 'user' ? ('agent.request' as const) : ('agent.response' as const),
      content: { text, name: name ?? undefined, imported: true as const },
    })),
  );
  const jobs = learn ? runs.flatMap(({ turn, runId }) => jobsFor(agent, caller, runId, turn)) : [];
  return {
    ...conversationWith(agent, caller),
    events,
    followUp: { jobs, keepVerbatim: context === 'summary' ? contextSize : undefined },
  };
}

/** Stores all of the messages or none. Returns their event ids, in order. */
export async function addMessages(request: ActionRequest): Promise<string[]> {
  const { agent, payload } = request;
  const { memory, audience } = userConversationOf(request);
  const { caller } = audience;
  const messages = Array.isArray(payload)
    ? payload.map((item, index) => messageOf(item, `payload[${index}]`, caller))
    : [messageOf(payload, 'payload', caller)];
  const sessions = [...turnsBySession(messages)].map(([sessionId, turns]) =>
    sessionOf(request, { ...caller, sessionId }, turns),
  );
  await agent.client.call('addMessages', { memory, sessions });
  agent.wake();
  return messages.map((message) => message.id);
}
