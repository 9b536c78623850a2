import { AgentError } from '../../common/agent-error';
import { parseId } from '../../common/ids';
import { validator } from '../../common/validator';
import type { GivenDocument } from './change-documents';
import { bytesIn } from './read/bytes-in';

const checkFields = validator<{ name: unknown; content: unknown; type?: string | null; url?: string | null }>({
  type: 'object',
  required: ['name', 'content'],
  additionalProperties: false,
  properties: {
    name: true,
    content: true,
    type: { type: ['string', 'null'], maxLength: 256 },
    url: { type: ['string', 'null'], maxLength: 2_048 },
  },
});

/** macOS spells a file's accents otherwise than a keyboard does. */
export function parseDocumentName(what: string, value: unknown): string {
  const name = parseId(what, value)?.normalize('NFC').trim();
  if (name) return name;
  throw new AgentError('invalid-input', `${what} is missing. A document needs a name, such as "manual.pdf".`);
}

function contentOf(value: unknown): GivenDocument['content'] | null {
  return typeof value === 'string' ? value : bytesIn(value);
}

function parseDocument(value: unknown, place: string): GivenDocument {
  const fields = checkFields(value, place);
  const content = contentOf(fields.content);
  if (content === null) throw new AgentError('invalid-input', `${place}.content must be a Buffer or text.`);
  return { ...fields, name: parseDocumentName(`${place}.name`, fields.name), content };
}

/** The payload of `documents.add`: a document, a list of them, or a file's content with its name beside it. */
export function parseDocuments(payload: unknown, filename: unknown): GivenDocument[] {
  const content = contentOf(payload);
  if (content !== null) return [{ name: parseDocumentName('msg.filename', filename), content }];
  if (!Array.isArray(payload)) return [parseDocument(payload, 'payload')];
  const documents = payload.map((value, index) => parseDocument(value, `payload[${index}]`));
  const names = new Set<string>();
  const repeated = documents.find(({ name }) => names.size === names.add(name).size);
  if (repeated)
    throw new AgentError('invalid-input', `The list has two documents named "${repeated.name}". Rename one.`);
  return documents;
}
