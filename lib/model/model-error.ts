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

/** What a server objects to in the history that it was sent. */
export type HistoryFault =
  'reasoning-refused' | 'reasoning-missing' | 'signature-invalid' | 'signature-missing' | 'call-id';

export interface ModelErrorDetails {
  /** A few fixed words for a node's status, which every open editor sees: never a user's or a server's text. */
  brief: string;
  status?: number;
  retryAfterMs?: number;
  /** The part of the request that the server cannot take, where it said so. */
  unsupported?: 'tools' | 'schema' | 'chat';
  historyFault?: HistoryFault;
  /** It came after the status 200, so a part of the answer may have been shown. */
  isLate?: boolean;
}

/** A failed call to a model's server. Callers decide by `kind`; the message is for people alone. */
export class ModelError extends AgentError {
  readonly brief: string;
  readonly status?: number;
  readonly retryAfterMs?: number;
  readonly unsupported?: ModelErrorDetails['unsupported'];
  readonly historyFault?: HistoryFault;
  readonly isLate: boolean;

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
    this.historyFault = details.historyFault;
    this.isLate = details.isLate ?? false;
  }
}
