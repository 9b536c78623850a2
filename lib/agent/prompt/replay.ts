import type { AssistantContent, ModelMessage, ToolResultPart } from 'ai';
import { isRecord } from '../../common/json';
import { speakerLabel } from '../../common/member-label';
import { asData } from '../../common/prompt-block';
import type { EventBody, EventContents, ModelPart } from '../../memory/events/event-types';
import type { PastTurn } from '../../memory/history/history';
import { splitUserMessage, userMessage } from './shown-files';
import { gapMark } from './time-marks';

const INTERRUPTED = 'The call was interrupted. Whether it took effect is unknown.';
const NO_ANSWER = '(This turn ended without an answer.)';
const OPENING = '(The conversation begins.)';

function resultOf(call: ModelPart & { type: 'tool-call' }, response?: EventContents['tool.response']): ToolResultPart {
  const value = !response ? INTERRUPTED : response.failed ? `Error: ${response.output}` : response.output;
  const type = response && !response.failed ? 'text' : 'error-text';
  return {
    type: 'tool-result',
    toolCallId: call.toolCallId,
    toolName: sendableName(call.toolName),
    output: { type, value },
  };
}

function sendableName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
}

/** Servers refuse a history with a malformed call in it, so one bad answer would break the session for good. */
function sendable(part: ModelPart): ModelPart {
  if (part.type !== 'tool-call') return part;
  return { ...part, toolName: sendableName(part.toolName), input: isRecord(part.input) ? part.input : {} };
}

/** One turn as model messages. Every tool call is followed by exactly one result. */
export function replayTurn(events: EventBody[]): ModelMessage[] {
  const responses = events.flatMap((event) => (event.method === 'tool.response' ? [event.content] : []));
  return events.flatMap((event): ModelMessage[] => {
    if (event.method === 'agent.request') {
      const name = speakerLabel(event.content);
      // In a group, a new line could pose as another member's.
      const text = event.content.member === undefined ? event.content.text : asData(event.content.text);
      return [{ role: 'user', content: name ? `${name}: ${text}` : text }];
    }
    if (event.method === 'agent.response') return [{ role: 'assistant', content: event.content.text }];
    if (event.method !== 'model.call' || !event.content.parts) return [];
    const { parts, step } = event.content;
    const results = parts
      .filter((part) => part.type === 'tool-call')
      .map((call) =>
        resultOf(
          call,
          responses.find((it) => it.step === step && it.callId === call.toolCallId),
        ),
      );
    return [
      { role: 'assistant', content: parts.map(sendable) as AssistantContent },
      { role: 'tool', content: results },
    ];
  });
}

/** An earlier turn. Some chat templates refuse a user message right after a tool result, so a failed turn is closed. */
export function replayPastTurn(events: EventBody[]): ModelMessage[] {
  // Calls after the reply were made when a chat client had the turn answered again.
  const reply = events.findLastIndex(({ method }) => method === 'agent.response');
  const messages = replayTurn(reply < 0 ? events : events.slice(0, reply + 1));
  return messages.at(-1)?.role === 'tool' ? [...messages, { role: 'assistant', content: NO_ANSWER }] : messages;
}

/** The messages with `text` on a line before the first. */
export function openedWith(text: string, [first, ...rest]: ModelMessage[]): ModelMessage[] {
  if (!first) return [];
  if (text && first.role === 'user') {
    const own = splitUserMessage(first);
    return [userMessage(`${text}\n${own.text}`, own.files), ...rest];
  }
  if (!text || first.role === 'tool' || typeof first.content !== 'string') return [first, ...rest];
  return [{ ...first, content: `${text}\n${first.content}` }, ...rest];
}

export interface ReplayedTurn {
  runId: string;
  messages: ModelMessage[];
}

export function replayHistory(turns: PastTurn[]): ReplayedTurn[] {
  return turns.map(({ runId, events }, index) => {
    const mark = gapMark(turns[index - 1]?.events.at(-1)?.time, events[0]?.time);
    return { runId, messages: openedWith(mark, replayPastTurn(events)) };
  });
}

/**
 * Many chat templates demand that user and assistant take turns, the user first, which added messages need not do.
 * Messages of one role in a row become one.
 */
export function alternating(messages: ModelMessage[]): ModelMessage[] {
  const result: ModelMessage[] = messages[0]?.role === 'assistant' ? [{ role: 'user', content: OPENING }] : [];
  for (const message of messages) {
    const last = result.at(-1);
    if (last?.role === 'user' && message.role === 'user') {
      const [before, next] = [splitUserMessage(last), splitUserMessage(message)];
      result.splice(-1, 1, userMessage(`${before.text}\n\n${next.text}`, [...before.files, ...next.files]));
    } else if (last?.role === message.role && typeof last.content === 'string' && typeof message.content === 'string') {
      result.splice(-1, 1, ...openedWith(`${last.content}\n`, [message]));
    } else result.push(message);
  }
  return result;
}
