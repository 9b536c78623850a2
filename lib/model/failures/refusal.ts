import { type HistoryFault, ModelError, type ModelErrorDetails, type ModelErrorKind } from '../model-error';
import type { ModelSettings } from '../model-types';
import { type Complaint, readComplaint } from './error-body';
import { NO_TOOLS_REMEDY, overflowRemedy, quoted, sentence } from './wording';

interface Finding extends Pick<ModelErrorDetails, 'brief' | 'unsupported' | 'historyFault'> {
  kind: ModelErrorKind;
  remedy: string;
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

const OVERFLOW = anyOf(
  /context_length_exceeded|exceed_context_size|request_too_large/,
  /(?<!tool )(?:prompt|input|request|conversation)(?: \(\d+ tokens\))? (?:is |was )?too (?:long|large)/,
  /exceed(?:s|ed)?\b.{0,40}\b(?:context (?:length|size|window|limit)|(?<!output |completion )token limit)/,
  /context (?:length|size|window).{0,20}\b(?:exceeded|is only|of only|too small)|context (?:the )?overflows/,
  /maximum (?:context|prompt|model) length|greater than the context length|too many (?:input )?tokens/,
  /input token count.{0,40}exceeds|reduce the length of the messages/,
  /`inputs` tokens \+ `max_new_tokens` must be|range of input length/,
);
// Gemini words a limit for each minute as an exceeded quota, so "quota" alone does not count.
const NO_CREDIT = anyOf(
  /insufficient[_ ](?:quota|balance|credits?|funds)|credit balance|billing_(?:error|hard_limit)/,
  /used all available credits|spending limit|specified API usage limits|key limit exceeded/,
);
const BAD_KEY = /api[_ -]?key.{0,20}(?:invalid|not valid|expired)|(?:invalid|incorrect)[_ ](?:x-)?api[_ -]?key/i;
const NO_MODEL = anyOf(
  /model_not_found|invalid[_ ]model|unknown model|no such model|not a valid model|model not exist/,
  /\bmodel\b.{0,120}(?:not found|does not exist|has been (?:decommissioned|retired))/,
  /no models? loaded|no endpoints found for/,
);
const NO_TOOLS = /support.{0,40} tool|\btool.{0,40} (?:not |un)support|tool.choice.{0,40}requires|requires --jinja/i;
const HISTORY_FAULTS: [RegExp, HistoryFault][] = [
  [/missing.{0,20}thought.signature/i, 'signature-missing'],
  [
    /signature.{0,20}thinking|thinking.{0,60}cannot be modified|thought.signature|encrypted.content/i,
    'signature-invalid',
  ],
  [/reasoning_content.{0,60}(?:passed back|missing)|missing.{0,20}reasoning_content/i, 'reasoning-missing'],
  [/reasoning_(?:content|details)|extra_content/i, 'reasoning-refused'],
  [/tool.call.id.{0,120}(?:must be|too long)|tool_calls\[\d+\]\.id|call_id.{0,20}too long/i, 'call-id'],
];

/** The status that goes with an error's type, for errors that arrive inside a 200. */
const STATUS_BY_CODE: [RegExp, number][] = [
  [/rate_limit|resource_exhausted/, 429],
  [/overloaded|unavailable|server_error|api_error/, 503],
  [/authentication|permission/, 401],
];

const URL_HINTS: Record<ModelSettings['provider'], string> = {
  openai: 'Check the base URL. Servers other than OpenAI need the provider "openai-compatible".',
  'openai-compatible': 'Check the base URL, which usually ends in /v1.',
  ollama: 'Check that the base URL is that of an Ollama server, as in http://localhost:11434.',
  anthropic: 'Check the base URL, which usually ends in /v1.',
};

const OUTAGE: Finding = {
  kind: 'overloaded',
  brief: 'model server failing',
  remedy: 'Check the model server, or try again later.',
};

function findingFor(status: number, { words, codes, isJson }: Complaint, settings: ModelSettings): Finding {
  const said = `${codes.join(' ')} ${words}`;
  const refused = (brief: string, remedy: string, unsupported?: Finding['unsupported']): Finding => ({
    kind: 'refused',
    brief,
    remedy,
    unsupported,
  });
  if (status === 402 || NO_CREDIT.test(said)) {
    return {
      kind: 'quota',
      brief: 'out of credit',
      remedy: "Add credit to the provider's account, or raise its limit.",
    };
  }
  // No wait helps a request that is larger than the limit for a whole minute.
  if (status === 429 && !/request too large/i.test(said)) {
    const remedy = "Wait, check the account's rate limits, or set a concurrency limit in the model node.";
    return { kind: 'rate-limited', brief: 'rate limit reached', remedy };
  }
  // Groq says 498 when it has no capacity.
  if (status > 501 || status === 498) return OUTAGE;
  if (status === 407) {
    return { kind: 'unreachable', brief: 'proxy refused', remedy: 'Check the user and password in http_proxy.' };
  }
  if (status === 403 && /moderation|flagged/i.test(said)) {
    return refused('stopped by a content filter', 'Reword the message, or use another model.');
  }
  if (status === 401 || status === 403 || BAD_KEY.test(said)) {
    return { kind: 'key-refused', brief: 'API key refused', remedy: 'Check the API key in the model node.' };
  }
  if (status === 413 || OVERFLOW.test(said)) {
    return { kind: 'overflow', brief: 'context too small', remedy: overflowRemedy(settings) };
  }
  if (NO_TOOLS.test(said)) {
    return refused('model cannot call tools', NO_TOOLS_REMEDY, 'tools');
  }
  if (/not support chat|not a chat model|does not (?:support )?logits/i.test(said)) {
    return refused('not a chat model', 'Choose a model that is made for chat.', 'chat');
  }
  if (NO_MODEL.test(said) || (status === 404 && isJson && /\bmodel\b/i.test(words))) {
    const pull = settings.provider === 'ollama' ? `, or fetch it with "ollama pull ${settings.model}"` : '';
    return { kind: 'not-found', brief: 'unknown model name', remedy: `Check the model name in the model node${pull}.` };
  }
  if (status === 404 || status === 405) {
    return { kind: 'not-found', brief: 'wrong URL path', remedy: URL_HINTS[settings.provider] };
  }
  if (/HTTP request (?:was sent )?to (?:an )?HTTPS/i.test(said)) {
    return { kind: 'unreachable', brief: 'server needs https', remedy: 'Start the base URL with https://.' };
  }
  if (/content_filter|content_policy/.test(said)) {
    return refused('stopped by a content filter', 'Reword the message, or use another model.');
  }
  if (/requires more system memory|out of memory/i.test(said)) {
    const remedy = 'Lower the context size (contextTokens) in the model node, or choose a smaller model.';
    return { kind: 'overloaded', brief: 'server out of memory', remedy };
  }
  const check = 'Check the settings of the model node.';
  const historyFault = HISTORY_FAULTS.find(([pattern]) => pattern.test(said))?.[1];
  if (historyFault) return { ...refused('request refused', check), historyFault };
  if (/schema|response_format|grammar/i.test(said)) return refused('request refused', check, 'schema');
  // Local servers answer 500 to a request that their template or parser cannot take, however often it is sent.
  const isOutage = status === 500 || status === 408 || status === 409;
  if (isOutage && !/failed to parse|error parsing|jinja|template/i.test(said)) return OUTAGE;
  if (status >= 400) return refused('request refused', check);
  return { kind: 'bad-answer', brief: 'bad answer', remedy: 'Check the model server, and try again.' };
}

function errorOf(
  finding: Finding,
  account: string,
  settings: ModelSettings,
  more: Partial<ModelErrorDetails>,
): ModelError {
  const { kind, remedy, ...details } = finding;
  const message = sentence(details.brief, settings, `${account}. ${remedy}`);
  return new ModelError(kind, message, { ...details, ...more });
}

function waitOf(headers: Record<string, unknown>): number | undefined {
  const after = String(headers['retry-after']);
  const waits = [Number(headers['retry-after-ms']), Number(after) * 1000, Date.parse(after) - Date.now()];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(wait, 0);
}

/** The error for an answer whose status is not a success. */
export function refusalOf(
  { status, headers, body }: { status: number; headers: Record<string, unknown>; body: string },
  settings: ModelSettings,
): ModelError {
  const complaint = readComplaint(body);
  const account = `answered with status ${status}: ${quoted(complaint.words, settings) || 'no reason given'}`;
  return errorOf(findingFor(status, complaint, settings), account, settings, { status, retryAfterMs: waitOf(headers) });
}

/** The error for one that a server reports after it has sent the status 200. */
export function reportedFailure(body: unknown, settings: ModelSettings): ModelError {
  const complaint = readComplaint(body);
  const stated = complaint.codes.find((code) => /^[45]\d\d$/.test(code));
  const implied = STATUS_BY_CODE.find(([pattern]) => pattern.test(complaint.codes.join(' ')))?.[1];
  const status = Number(stated ?? implied ?? 200);
  const account = `reported an error: ${quoted(complaint.words, settings)}`;
  return errorOf(findingFor(status, complaint, settings), account, settings, { status, isLate: true });
}
