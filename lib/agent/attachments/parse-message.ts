import { isUtf8 } from 'node:buffer';
import { AgentError } from '../../common/agent-error';
import { isRecord } from '../../common/json';
import { toText } from '../../common/text';
import type { MessageParts } from './attachment';
import { checkAttachmentCount, fileInPart, parseAttachment, parseAttachments } from './parse-attachments';

const MEDIA_URL = /^data:(image|audio)\/[^,]{1,200};base64,\S*$/i;

function isTextPart(part: unknown): part is { text: string } {
  return isRecord(part) && (part.type === 'text' || part.type === 'input_text') && typeof part.text === 'string';
}

function isFilePart(part: unknown): boolean {
  return isRecord(part) && fileInPart(part) !== null;
}

/** A list of OpenAI's content parts. */
export function parseParts(what: string, parts: unknown[]): MessageParts {
  const unknown = parts.findIndex((part) => !isTextPart(part) && !isFilePart(part));
  if (unknown >= 0) {
    throw new AgentError(
      'invalid-input',
      `${what}[${unknown}] is not a content part that can be used. Send text, image_url, input_audio or file parts.`,
    );
  }
  checkAttachmentCount(parts.filter(isFilePart).length);
  return {
    text: parts.flatMap((part) => (isTextPart(part) ? part.text : [])).join('\n'),
    attachments: parts.flatMap((part, index) => (isTextPart(part) ? [] : parseAttachment(`${what}[${index}]`, part))),
  };
}

function isFile(value: unknown): boolean {
  if (typeof value === 'string') return MEDIA_URL.test(value);
  if (Buffer.isBuffer(value)) return !isUtf8(value) || value.toString('latin1', 0, 5) === '%PDF-';
  if (Array.isArray(value)) return value.length > 0 && value.every((item) => !Array.isArray(item) && isFile(item));
  if (!isRecord(value)) return false;
  // As JSON, Telegram's message about a file would hand the bot's token to the model.
  return Buffer.isBuffer(value.content) || Buffer.isBuffer(value.buffer) || ('chatId' in value && 'weblink' in value);
}

/** The message itself: text, a file, or content parts. Any other value is sent as JSON. */
export function parseMessage(value: unknown, filename: string | null): MessageParts {
  if (isFile(value)) return { text: '', attachments: parseAttachments('The message', value, filename) };
  if (Array.isArray(value) && value.length > 0 && (value.some(isFilePart) || value.every(isTextPart)))
    return parseParts('The message', value);
  return { text: toText('The message', value), attachments: [] };
}
