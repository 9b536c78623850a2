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
  | 'interrupted'
  | 'internal-error';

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

/** A fault in this package's own code. It keeps the original's stack, for the log. */
export class InternalError extends AgentError {
  constructor(thrown: unknown) {
    super(
      'internal-error',
      `This is a fault in node-red-contrib-agent-memory: ${messageOf(thrown).replace(/\.$/, '')}. Please report it, with the stack from Node-RED's log.`,
    );
    if (thrown instanceof Error) this.stack = thrown.stack;
  }
}

export function toAgentError(error: unknown): AgentError {
  return error instanceof AgentError ? error : new InternalError(error);
}
