import { TokenLimitError } from '../agent/scheduling/token-limit';
import { type ErrorCode, toAgentError } from '../common/agent-error';
import { outsideMessageOf } from '../common/outside-message';
import { MalformedJsonError } from './read-json';

const STATUS_BY_CODE: Record<ErrorCode, number> = {
  'invalid-input': 400,
  'session-required': 400,
  'user-required': 400,
  'secret-refused': 400,
  'review-not-found': 404,
  'limit-exceeded': 413,
  busy: 429,
  'internal-error': 500,
  'model-error': 502,
  'max-iterations': 502,
  'invalid-config': 503,
  'storage-error': 503,
  interrupted: 503,
  timeout: 504,
};

const USER_REQUIRED =
  'This agent keeps a memory for each user. Use a user\'s key, or name the user in X-User-Id or "user".';

/** A request that is answered with an error. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  static of(thrown: unknown): Refusal {
    if (thrown instanceof Refusal) return thrown;
    if (thrown instanceof TokenLimitError) return new Refusal(429, 'insufficient_quota', thrown.message);
    if (thrown instanceof MalformedJsonError) return new Refusal(400, 'invalid_json', thrown.message);
    const error = toAgentError(thrown);
    const { code } = error;
    return new Refusal(STATUS_BY_CODE[code], code, code === 'user-required' ? USER_REQUIRED : outsideMessageOf(error));
  }

  get asOpenAi(): object {
    const { status, code, message } = this;
    const limit = code === 'insufficient_quota' ? code : 'rate_limit_error';
    const type = status >= 500 ? 'server_error' : status === 429 ? limit : 'invalid_request_error';
    return { error: { message, type, param: code === 'model_not_found' ? 'model' : null, code } };
  }

  get asJsonRpc(): object {
    const code = this.code === 'invalid_json' ? -32_700 : this.status >= 500 ? -32_603 : -32_600;
    return { jsonrpc: '2.0', id: null, error: { code, message: this.message } };
  }
}
