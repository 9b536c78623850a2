import { isMap } from 'node:util/types';
import { AgentError } from '../../common/agent-error';
import { headerText } from '../../common/header-text';
import { isRecord } from '../../common/json';
import { formatCount, LIMITS } from '../../common/limits';
import { headOf } from '../../common/text';
import { bytesIn } from '../../memory/documents/read/bytes-in';
import type { Attachment } from './attachment';

const DATA_URL = /^data:([^,]{0,200}),/i;
const WEB_URL = /^\s*[a-z][a-z\d+.-]{1,20}:\/\//i;
const NOT_BASE64 = /[^\w+/=\s-]/;
const TEXT_TYPE = /^text\/|json|xml|csv|yaml/i;
const SHAPES = 'a Buffer, a data URL, or { content, contentType, filename }';

function invalid(what: string, cause: string): AgentError {
  return new AgentError('invalid-input', `${what} ${cause}`);
}

/** The address is not repeated: Telegram's holds the bot's token. */
function notFetched(what: string): AgentError {
  return invalid(
    what,
    'is a URL, which is not fetched. Send the bytes: in a flow, fetch them with an HTTP request node that returns a binary buffer.',
  );
}

function textIn(...values: unknown[]): string | null {
  return values.find((value): value is string => typeof value === 'string' && value.trim() !== '') ?? null;
}

/** Without its folders, which are nobody's business, and on one line. */
export function fileNameOf(value: unknown): string | null {
  const name = textIn(value)?.split(/[/\\]/).at(-1) ?? '';
  return headOf(name.replace(/[\s\p{Cc}]+/gu, ' ').trim(), LIMITS.nameChars) || null;
}

function fromBase64(what: string, text: string): Buffer {
  if (NOT_BASE64.test(text)) throw invalid(what, `is text that is not base64. Send ${SHAPES}.`);
  return Buffer.from(text, 'base64');
}

function fromDataUrl(what: string, url: string): Omit<Attachment, 'filename'> {
  const [head = '', type = ''] = DATA_URL.exec(url) ?? [];
  const [data, contentType] = [url.slice(head.length), type.replace(/;base64$/i, '')];
  const bytes =
    contentType === type
      ? Buffer.from(unescape(Buffer.from(data).toString('latin1')), 'latin1')
      : fromBase64(what, data);
  return { bytes, contentType: contentType || null };
}

function fromContent(what: string, content: unknown, given: Omit<Attachment, 'bytes'>, encoding?: unknown): Attachment {
  const bytes = bytesIn(content);
  if (bytes) return { ...given, bytes };
  if (typeof content !== 'string') throw invalid(what, `has no content. Send ${SHAPES}.`);
  if (DATA_URL.test(content)) {
    const decoded = fromDataUrl(what, content);
    return { ...given, bytes: decoded.bytes, contentType: given.contentType ?? decoded.contentType };
  }
  if (WEB_URL.test(content) && !/\s/.test(content.trim())) throw notFetched(what);
  const { filename, contentType } = given;
  if (encoding === 'base64' || (contentType && !TEXT_TYPE.test(contentType)))
    return { ...given, bytes: fromBase64(what, content) };
  if (!filename && !contentType) throw invalid(what, `is text, and no file. Send ${SHAPES}.`);
  // The text is decoded already, whatever its charset was.
  return {
    ...given,
    bytes: Buffer.from(content),
    contentType: `${contentType?.split(';')[0] ?? 'text/plain'}; charset=utf-8`,
  };
}

/** The file in a content part of OpenAI's Chat Completions or Responses, if the value is one. */
export function fileInPart(
  part: Record<string, unknown>,
): { content: unknown; filename?: unknown; contentType?: string } | null {
  const { type, image_url: image, input_audio: audio } = part;
  if ((type === 'image_url' || type === 'input_image') && (image ?? part.file_id))
    return { content: isRecord(image) ? image.url : image, contentType: 'image/*' };
  if (type === 'input_audio' && isRecord(audio)) return { content: audio.data, contentType: 'audio/*' };
  const file = type === 'input_file' ? part : type === 'file' && part.file;
  if (!isRecord(file) || !(file.file_data ?? file.file_url ?? file.file_id)) return null;
  return { content: file.file_data ?? file.file_url, filename: file.filename };
}

/** The e-mail node leaves a text file's bytes as they were sent, and their charset among the part's headers. */
function withMailCharset(contentType: string | null, headers: unknown): string | null {
  const header: unknown = isMap(headers) && headers.get('content-type');
  const charset = isRecord(header) && isRecord(header.params) && textIn(header.params.charset);
  return contentType && charset ? `${contentType}; charset=${charset}` : contentType;
}

function fromRecord(what: string, value: Record<string, unknown>): Attachment {
  const part = fileInPart(value);
  if (part) {
    if (part.content === undefined) throw invalid(what, 'names a file by its id. Send its bytes as a data URL.');
    const given = { filename: fileNameOf(part.filename), contentType: part.contentType ?? null };
    return fromContent(what, part.content, given, 'base64');
  }
  const content = value.content ?? value.buffer ?? value.data;
  // Telegram's receiver gives a file's id as `content`, with a link, and a path if it saved the file.
  const isReference = content === undefined || (typeof content === 'string' && 'chatId' in value);
  if (isReference && (value.weblink ?? value.url ?? value.href)) throw notFetched(what);
  if (isReference && value.path)
    throw invalid(what, 'is a path, which is not opened. Read it with a Read File node that outputs a single Buffer.');
  const uploaded = textIn(value.originalname);
  const given = {
    filename: fileNameOf(textIn(value.filename, value.fileName, value.name, uploaded && headerText(uploaded))),
    contentType: withMailCharset(textIn(value.contentType, value.mimetype, value.mimeType), value.headers),
  };
  return fromContent(what, content, given, value.encoding);
}

/** One attachment in any of the shapes that nodes give. `what` opens the sentence of the error. */
export function parseAttachment(what: string, value: unknown, filename: string | null = null): Attachment {
  if (isRecord(value) && !bytesIn(value)) return fromRecord(what, value);
  if (bytesIn(value)) return fromContent(what, value, { filename, contentType: null });
  if (typeof value !== 'string') throw invalid(what, `is no attachment. Send ${SHAPES}.`);
  return { ...fromContent(what, value, { filename: null, contentType: null }), filename };
}

export function checkAttachmentCount(count: number): void {
  if (count <= LIMITS.attachments) return;
  throw new AgentError(
    'limit-exceeded',
    `The message has ${formatCount(count)} attachments; the limit is ${LIMITS.attachments}. Send fewer at once.`,
  );
}

/** One attachment or a list. `filename` names a single one that has no name of its own. */
export function parseAttachments(what: string, value: unknown, filename: string | null = null): Attachment[] {
  if (value === undefined || value === null || value === '') return [];
  if (!Array.isArray(value)) return [parseAttachment(what, value, filename)];
  checkAttachmentCount(value.length);
  return value.map((item, index) => parseAttachment(`${what}[${index}]`, item));
}
