import type { AssistantContent, ModelMessage, ToolResultPart } from 'ai';
import { isRecord } from '../../common/json';
import type { EventBody, EventContents, ModelPart } from '../../memory/events/event-types';

const INTERRUPTED = 'The call was interrupted. Whether it took effect is unknown.';
const NO_ANSWER = '(This turn ended without an answer.)';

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
      const { name, text } = event.content;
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
  const messages = replayTurn(events);
  return messages.at(-1)?.role === 'tool' ? [...messages, { role: 'assistant', content: NO_ANSWER }] : messages;
}
