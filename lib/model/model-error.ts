import { AgentError } from '../common/agent-error';

export type ModelErrorKind =
  | 'unreachable'
  | 'timeout'
  | 'overloaded'
  | 'rate-limited'
  | 'quota'
  | 'key-refused'
  | 'not-found'
  | 'overflow'
  | 'refused'
  | 'bad-answer';

export interface ModelErrorDetails {
  /** A few fixed words for a node's status, which every open editor sees: never a user's or a server's text. */
  brief: string;
  status?: number;
  retryAfterMs?: number;
  /** The part of the request that the server cannot take, where it said so. */
  unsupported?: 'tools' | 'schema' | 'reasoning' | 'chat';
}

/** A failed call to a model's server. Callers decide by `kind`; the message is for people alone. */
export class ModelError extends AgentError {
  readonly brief: string;
  readonly status?: number;
  readonly retryAfterMs?: number;
  readonly unsupported?: ModelErrorDetails['unsupported'];

  constructor(
    readonly kind: ModelErrorKind,
    message: string,
    details: ModelErrorDetails,
  ) {
    super(kind === 'timeout' ? 'timeout' : 'model-error', message);
    this.brief = details.brief;
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
    this.unsupported = details.unsupported;
  }
}

export class PromptTooLongError extends ModelError {}
