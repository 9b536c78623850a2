import type { ImagePart, TextPart } from 'ai';
import { AgentError } from '../../common/agent-error';

/** A file that came with a message. It is never stored. */
export interface Attachment {
  bytes: Buffer;
  filename: string | null;
  /** What the sender calls it, which the bytes overrule. */
  contentType: string | null;
}

/** What a user sent. */
export interface MessageParts {
  text: string;
  attachments: Attachment[];
}

/** An image, or a document's text, as the model gets it after the message's own text. */
export type ShownFile = ImagePart | TextPart;

/** `cause` continues a sentence that the attachment begins. */
export function unusable({ filename }: Pick<Attachment, 'filename'>, cause: string): AgentError {
  return new AgentError('invalid-input', `${filename ? `"${filename}"` : 'An attachment'} ${cause}`);
}
