import type { ModelMessage } from 'ai';
import { AgentError } from '../../common/agent-error';
import { formatCount } from '../../common/limits';
import type { ShownFile } from '../attachments/attachment';

/** A user's message with files always has its own text as the first part. */
export function splitUserMessage({ content }: ModelMessage & { role: 'user' }): { text: string; files: ShownFile[] } {
  if (typeof content === 'string') return { text: content, files: [] };
  const [first, ...files] = content;
  return { text: first?.type === 'text' ? first.text : '', files: files as ShownFile[] };
}

export function userMessage(text: string, files: ShownFile[]): ModelMessage {
  return { role: 'user', content: files.length > 0 ? [{ type: 'text', text }, ...files] : text };
}

/** A turn's messages, with the files after the text of the first. */
export function withFiles(messages: ModelMessage[], files: ShownFile[]): ModelMessage[] {
  const [first, ...rest] = messages;
  if (first?.role !== 'user' || files.length === 0) return messages;
  return [userMessage(splitUserMessage(first).text, files), ...rest];
}

/** For a trace, which keeps the markers alone. */
export function withoutFiles(messages: ModelMessage[]): ModelMessage[] {
  return messages.map((it) => (it.role === 'user' ? userMessage(splitUserMessage(it).text, []) : it));
}

/** Half of a document would give answers that only look right. */
export function checkDocumentsFit(files: ShownFile[], room: number, remedy: string): void {
  const chars = files.reduce((sum, file) => sum + (file.type === 'text' ? file.text.length : 0), 0);
  if (chars === 0 || chars <= room) return;
  throw new AgentError(
    'limit-exceeded',
    `The attached documents have ${formatCount(chars)} characters, and the model's prompt has room for ${formatCount(Math.max(0, room))}. Add them with documents.add, which supplies only the passages that matter. Or: ${remedy}`,
  );
}
