import type { ModelMessage, ToolResultPart } from 'ai';
import { cutWithMarker } from '../../common/text';

/** Less than this tells the model nothing, so a prompt may go over its limit for it. */
const LEAST_RESULT_CHARS = 200;

/** Servers count an image as some hundreds to 1,600 tokens, whatever its size in bytes. */
const IMAGE_CHARS = 3000;

function charsOf({ role, content }: ModelMessage): number {
  if (typeof content === 'string') return content.length;
  if (role !== 'user') return JSON.stringify(content).length;
  return content.reduce((sum, part) => sum + (part.type === 'text' ? part.text.length : IMAGE_CHARS), 0);
}

export function charsOfMessages(messages: ModelMessage[]): number {
  return messages.reduce((sum, message) => sum + charsOf(message), 0);
}

function textOf({ output }: ToolResultPart): string {
  return 'value' in output && typeof output.value === 'string' ? output.value : '';
}

function withResultsCut(messages: ModelMessage[], limit: number): ModelMessage[] {
  return messages.map((message) => {
    if (message.role !== 'tool') return message;
    const content = message.content.map((part) =>
      part.type === 'tool-result' && textOf(part).length > limit
        ? ({ ...part, output: { ...part.output, value: cutWithMarker(textOf(part), limit) } } as ToolResultPart)
        : part,
    );
    return { ...message, content };
  });
}

/** The messages with their longest tool results cut, each with a marker, until they fit `room` or cannot get shorter. */
export function fitToolResults(messages: ModelMessage[], room: number): ModelMessage[] {
  if (!messages.some(({ role }) => role === 'tool') || charsOfMessages(messages) <= room) return messages;
  let [fits, tooLong] = [LEAST_RESULT_CHARS, room];
  while (tooLong - fits > 1) {
    const limit = Math.floor((fits + tooLong) / 2);
    if (charsOfMessages(withResultsCut(messages, limit)) <= room) fits = limit;
    else tooLong = limit;
  }
  return withResultsCut(messages, fits);
}
