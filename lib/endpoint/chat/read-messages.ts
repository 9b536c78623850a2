import { createHash } from 'node:crypto';
import type { MessageParts } from '../../agent/attachments/attachment';
import { parseParts } from '../../agent/attachments/parse-message';
import type { BroughtTurn } from '../../agent/turn/brought/brought-types';
import { AgentError } from '../../common/agent-error';
import { isRecord, type Json, toJson } from '../../common/json';
import { LIMITS } from '../../common/limits';
import { maskSecrets } from '../../common/secrets';
import { cutWithMarker } from '../../common/text';
import type { EventBody, ModelPart } from '../../memory/events/event-types';
import { DIGEST_CHARS } from '../../memory/history/brought-turns';
import type { ChatMessage } from './request-schema';

const NO_USAGE = { inputTokens: 0, outputTokens: 0, totalTokens: 0 };

export interface ReadMessages {
  instruction: string;
  earlier: BroughtTurn[];
  latest: BroughtTurn & { message: MessageParts };
}

function invalid(index: number, problem: string): AgentError {
  return new AgentError('invalid-input', `messages[${index}] ${problem}.`);
}

function textOf({ content }: ChatMessage): string {
  if (!Array.isArray(content)) return content ?? '';
  return content.flatMap((part) => (isRecord(part) && typeof part.text === 'string' ? part.text : [])).join('\n');
}

/** For a message that may hold nothing but text. */
function onlyTextOf(message: ChatMessage, index: number): string {
  const what = `messages[${index}].content`;
  if (!Array.isArray(message.content) || parseParts(what, message.content).attachments.length === 0)
    return textOf(message);
  throw invalid(index, 'has a file, which only a user message may have');
}

function partsOf(message: ChatMessage, index: number, isLatest: boolean): MessageParts {
  if (!Array.isArray(message.content)) return { text: textOf(message), attachments: [] };
  try {
    return parseParts(`messages[${index}].content`, message.content);
  } catch (error) {
    // It was refused in its own turn, and stays in the client's conversation.
    if (isLatest) throw error;
    return { text: `${textOf(message)}\n[Attached file, not shown]`.trim(), attachments: [] };
  }
}

function argumentsOf(written: unknown): Json {
  try {
    return toJson('The arguments', typeof written === 'string' ? JSON.parse(written) : written);
  } catch {
    return {};
  }
}

function callEvent(message: ChatMessage, step: number): EventBody {
  const text = textOf(message);
  const calls = (message.tool_calls ?? []).map(({ id, function: called }): ModelPart => ({
    type: 'tool-call',
    toolCallId: id,
    toolName: called.name,
    input: argumentsOf(called.arguments),
  }));
  const parts: ModelPart[] = text.trim() ? [{ type: 'text', text }, ...calls] : calls;
  return { method: 'model.call', content: { purpose: 'turn', model: '', usage: NO_USAGE, durationMs: 0, step, parts } };
}

/**
 * The request's messages as turns. A turn's digest leaves out system messages, which may hold the time, and tools'
 * calls, so that it is the same in every round trip. It is stored, so it is made of no secret.
 */
export function readMessages(messages: ChatMessage[], userId: string | null): ReadMessages {
  const hash = createHash('sha256').update(JSON.stringify(userId));
  const note = (role: string, text: string): unknown => hash.update(JSON.stringify([role, maskSecrets(text.trim())]));
  const latestIndex = messages.findLastIndex(({ role }) => role === 'user');
  const instructions: string[] = [];
  const turns: BroughtTurn[] = [];
  const add = (event: EventBody): void => {
    if (turns.length === 0) turns.push({ message: null, events: [], digest: '-' });
    turns.at(-1)?.events.push(event);
  };
  let open: { step: number; calls: Map<string, string> } = { step: 0, calls: new Map() };

  for (const [index, message] of messages.entries()) {
    const { role, tool_calls: calls, tool_call_id: callId } = message;
    if (role === 'system' || role === 'developer') instructions.push(onlyTextOf(message, index));
    else if (role === 'tool') {
      const tool = open.calls.get(callId ?? '');
      if (!callId || tool === undefined)
        throw invalid(index, 'answers no tool call of the assistant message before it');
      open.calls.delete(callId);
      const output = cutWithMarker(onlyTextOf(message, index), LIMITS.toolResultChars);
      add({ method: 'tool.response', content: { step: open.step, callId, tool, output } });
    } else {
      // Below zero, so that it is never the number of a step that the agent makes.
      open = { step: -1 - index, calls: new Map(calls?.map(({ id, function: { name } }) => [id, name])) };
      if (role === 'user') {
        const parts = partsOf(message, index, index === latestIndex);
        note(role, parts.text);
        for (const { bytes } of parts.attachments) hash.update(bytes);
        turns.push({ message: parts, events: [], digest: hash.copy().digest('hex').slice(0, DIGEST_CHARS) });
      } else if (calls?.length) add(callEvent(message, open.step));
      else if (textOf(message).trim()) {
        note(role, textOf(message));
        add({ method: 'agent.response', content: { text: textOf(message) } });
      }
    }
  }

  const latest = turns.pop();
  if (!latest?.message) throw new AgentError('invalid-input', 'messages has no user message.');
  if (open.calls.size > 0) throw invalid(-1 - open.step, 'has a tool call that no tool message answers');
  if (latest.events.at(-1)?.method === 'agent.response')
    throw invalid(-1 - open.step, "is the assistant's, but the last message must be the user's or a tool's");
  return { instruction: instructions.join('\n\n'), earlier: turns, latest: { ...latest, message: latest.message } };
}
