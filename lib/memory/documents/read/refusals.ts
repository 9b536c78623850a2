import { AgentError } from '../../../common/agent-error';
import { formatCount, LIMITS } from '../../../common/limits';

/** `cause` continues a sentence that the file's name begins. */
export function unreadable(name: string, cause: string): AgentError {
  return new AgentError('invalid-input', `"${name}" ${cause}`);
}

export function overLimit(name: string, cause: string): AgentError {
  return new AgentError('limit-exceeded', `"${name}" ${cause}. Split it into smaller files.`);
}

export function tooMuchText(name: string): AgentError {
  return overLimit(name, `has more than ${formatCount(LIMITS.documentChars)} characters of text, which is the limit`);
}

export function encrypted(name: string): AgentError {
  return unreadable(name, 'is encrypted. Save a copy without the password.');
}

export function unknownType(name: string, type: string): AgentError {
  return unreadable(
    name,
    `is of a type that cannot be read (${type}). Convert it to text, Markdown, HTML, PDF, Word (.docx) or CSV.`,
  );
}

export function checkFileSize(name: string, bytes: number): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw overLimit(name, `has ${formatCount(bytes)} bytes; the limit is ${LIMITS.fileBytes / 2 ** 20} MB`);
}
