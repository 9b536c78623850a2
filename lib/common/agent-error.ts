export type ErrorCode =
  | 'invalid-input'
  | 'invalid-config'
  | 'session-required'
  | 'user-required'
  | 'limit-exceeded'
  | 'secret-refused'
  | 'busy'
  | 'model-error'
  | 'timeout'
  | 'max-iterations'
  | 'storage-error'
  | 'review-not-found'
  | 'interrupted';

/** A failure that a flow may see. The message names the cause and the remedy; the code is stable. */
export class AgentError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export class ForgottenError extends AgentError {
  constructor() {
    super('interrupted', 'The session or user was forgotten before the turn ended.');
  }
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  if (typeof error === 'object' && error !== null && 'message' in error) return String(error.message);
  return String(error);
}

export function toAgentError(error: unknown, fallback: ErrorCode): AgentError {
  return error instanceof AgentError ? error : new AgentError(fallback, messageOf(error));
}
