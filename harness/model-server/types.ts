import type { IncomingHttpHeaders } from 'node:http';

export interface ToolCall {
  id: string;
  name: string;
  /** The parsed arguments, or their text if they are not JSON. */
  input: unknown;
  signature?: string;
}

export interface ModelMessage {
  role: 'user' | 'assistant' | 'tool';
  text: string;
  toolCalls?: ToolCall[];
  toolCallId?: string;
}

/** What a request asked for, in the same shape for every protocol. */
export interface ModelRequest {
  protocol: 'chat' | 'responses' | 'ollama' | 'anthropic';
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  model: string;
  system: string;
  /** Without the system message. */
  messages: ModelMessage[];
  tools: string[];
  schemaName?: string;
  stream: boolean;
  lastUser: string;
  last: ModelMessage;
}

export interface ReplyDetails {
  text?: string;
  /** Sent as the text, serialised. */
  json?: unknown;
  reasoning?: string;
  /** A string as `input` goes out as it is, for broken JSON. */
  toolCalls?: { name: string; input: unknown; id?: string; signature?: string }[];
  finish?: 'length' | 'content_filter';
  /** `input` includes `cached`. */
  usage?: { input: number; output: number; cached?: number };
  /** An HTTP error: `status` defaults to 500. */
  status?: number;
  error?: string;
  headers?: Record<string, string>;
  /** A body sent as it is, with status 200 unless `status` is set. */
  raw?: string;
  /** Never answers. */
  hang?: true;
  /** Drops the socket after this many pieces of a stream (a piece is a word), or midway through a plain answer. */
  breakAfter?: number;
  /** Closes the stream cleanly, after its text, with no finish. */
  endEarly?: true;
}

export type Fault = Pick<ReplyDetails, 'status' | 'error' | 'headers' | 'raw' | 'hang'>;

export type Reply = string | ReplyDetails;
export type Script = (request: ModelRequest) => Reply | Promise<Reply>;

export interface Rejection {
  status: number;
  message: string;
  body: unknown;
}

/** A reply with its gaps filled in. */
export interface Answer {
  id: string;
  model: string;
  text: string;
  reasoning?: string;
  toolCalls: { id: string; name: string; arguments: string; signature?: string }[];
  finish?: ReplyDetails['finish'];
  usage: NonNullable<ReplyDetails['usage']>;
}

export interface StreamEvent {
  data: unknown;
  /** `piece` carries text; `closing` events tell the client that the answer is whole. */
  part: 'opening' | 'piece' | 'closing';
}

export interface Conversation {
  /** System messages are still in here, with the role `system`. */
  messages: (Omit<ModelMessage, 'role'> & { role: ModelMessage['role'] | 'system' })[];
  tools: NamedSchema[];
  format?: NamedSchema;
}

export interface NamedSchema {
  name: string;
  schema: unknown;
  strict?: boolean;
}

export interface Protocol {
  name: ModelRequest['protocol'];
  read(body: Record<string, unknown>): Conversation;
  plain(answer: Answer): unknown;
  stream(answer: Answer, body: Record<string, unknown>): StreamEvent[];
}
