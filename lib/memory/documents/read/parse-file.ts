import { AgentError, messageOf } from '../../../common/agent-error';
import { LIMITS } from '../../../common/limits';
import { maskDeep } from '../../../common/secrets';
import { claimedType, type DocumentFile, type DocumentType, extensionOf, type ReadDocument } from './document-types';
import { signatureOf } from './file-signature';
import { Outline } from './outline';
import { readText } from './read-text';
import { encrypted, tooMuchText, unknownType, unreadable } from './refusals';

export type PageListener = (page: number, pages: number) => void;

/** Word wraps an encrypted file in the container of its old format, under this name. */
const ENCRYPTED_PART = Buffer.from('EncryptedPackage', 'utf16le');
const CHARSET = /charset\s*=\s*["']?([\w-]+)/i;

function bufferOf(content: DocumentFile['content']): Buffer {
  return typeof content === 'string'
    ? Buffer.from(content)
    : Buffer.from(content.buffer, content.byteOffset, content.byteLength);
}

/** A PDF or a Word file is known by its content, whatever it is called. */
async function typeOf(file: DocumentFile): Promise<DocumentType> {
  const { name, content, type } = file;
  const claimed = claimedType(file);
  const isText = claimed !== null && claimed !== 'pdf' && claimed !== 'docx';
  if (typeof content === 'string') {
    if (isText || (claimed === null && !type && !content.startsWith('%PDF-'))) return claimed ?? 'text';
    if (type && claimed === null) throw unknownType(name, type);
    throw unreadable(name, 'was given as text, which spoils a PDF or Word file. Pass it as a Buffer.');
  }
  const found = await signatureOf(content);
  if (found?.ext === 'pdf' || found?.ext === 'docx') return found.ext;
  if (found?.ext === 'cfb' && bufferOf(content).includes(ENCRYPTED_PART)) throw encrypted(name);
  if (found?.ext === 'cfb') throw unknownType(name, 'an old Office format, such as .doc');
  // A text may begin like a bitmap or a program by chance: "BMW", "MZ".
  if (found && found.ext !== 'rtf' && isText && !content.includes(0)) return claimed;
  const isUtf16 = content[0] === 0xff && content[1] === 0xfe;
  if (found && !(isText && isUtf16) && !(found.ext === 'zip' && claimed === 'docx'))
    throw unknownType(name, found.mime);
  if (claimed) return claimed;
  const label = type && !type.startsWith('application/octet-stream') ? type : extensionOf(name);
  if (label) throw unknownType(name, label);
  return 'text';
}

async function decode({ name, content, type }: DocumentFile, isHtml: boolean): Promise<string> {
  if (typeof content === 'string') return content.replace(/^\ufeff/, '');
  const { getBOMEncoding, TextDecoder } = await import('@exodus/bytes/encoding.js');
  const declared = CHARSET.exec(`${type} ${isHtml ? bufferOf(content).toString('latin1', 0, 1024) : ''}`)?.[1];
  const encoding = getBOMEncoding(content) ?? declared ?? 'UTF-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(content);
  } catch {
    throw unreadable(
      name,
      `is not ${encoding} text. Save it as UTF-8, or give a type such as "text/plain; charset=windows-1252".`,
    );
  }
}

/** A text may have a stray NUL, as exports and logs do. */
function isBinary(text: string): boolean {
  return text.replaceAll('\0', '').length < text.length * 0.9;
}

async function tell(
  file: DocumentFile,
  type: DocumentType,
  outline: Outline,
  onPage: PageListener,
): Promise<Partial<ReadDocument> | void> {
  const { name, content } = file;
  if (type === 'pdf') return (await import('./read-pdf.js')).readPdf(name, bufferOf(content), outline, onPage);
  if (type === 'docx') return (await import('./read-word.js')).readWord(name, bufferOf(content), outline);
  const text = await decode(file, type === 'html');
  if (isBinary(text)) throw unknownType(name, 'binary data, or UTF-16 with no byte order mark');
  if (type === 'html') return (await import('./read-html.js')).readHtml(text, outline);
  if (text.length > LIMITS.documentChars) throw tooMuchText(name);
  if (type === 'csv') return (await import('./read-csv.js')).readCsv(name, text, outline);
  return readText(text, outline, type === 'markdown');
}

/** Runs the parsers in this thread, and loads only the one that is needed. */
export async function parseFile(file: DocumentFile, onPage: PageListener = () => {}): Promise<ReadDocument> {
  try {
    const type = await typeOf(file);
    const outline = new Outline(file.name);
    const details = await tell(file, type, outline, onPage);
    const sections = outline.finish();
    if (sections.length === 0) throw unreadable(file.name, 'has no text.');
    return {
      type,
      pages: null,
      warnings: [],
      ...details,
      sections: file.redactSecrets ? maskDeep(sections) : sections,
    };
  } catch (error) {
    if (error instanceof AgentError) throw error;
    throw unreadable(file.name, `is damaged, or is not what its name says: ${messageOf(error).replace(/\.$/, '')}.`);
  }
}
