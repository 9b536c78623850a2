const assert = require('node:assert/strict');
const { refusalOf } = require('#lib/model/failures/refusal');
const { ask, modelOf, settingsOf, useServers } = require('#support/model-helpers');

function refusal(status, body, { headers = {}, apiKey } = {}) {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  return refusalOf({ status, headers, body: text }, settingsOf({ baseUrl: 'http://127.0.0.1:1/v1', apiKey }));
}

const SHAPES = [
  (message) => ({ error: { message } }),
  (message) => [{ error: { code: 400, message, status: 'INVALID_ARGUMENT' } }],
  (message) => ({ error: message }),
  (message) => ({ object: 'error', message }),
  (message) => ({ detail: message }),
  (message) => ({ error: { message: 'Provider error', metadata: { raw: JSON.stringify({ error: { message } }) } } }),
  (message) => message,
];

const CASES = [
  [400, "This model's maximum context length is 8192 tokens", 'overflow'],
  [400, 'Your input exceeds the context window of this model', 'overflow'],
  [400, 'prompt is too long: 210000 tokens, 200000 maximum', 'overflow'],
  [400, 'The input token count (9) exceeds the maximum number of tokens allowed (8)', 'overflow'],
  [400, 'request (931 tokens) exceeds the available context size (512 tokens), try increasing it', 'overflow'],
  [400, 'the input length exceeds the context length', 'overflow'],
  [400, 'The model is loaded with context length of only 4096 tokens', 'overflow'],
  [400, 'Prompt contains 40000 tokens, too large for model with 32768 maximum context length', 'overflow'],
  [500, 'input (902 tokens) is too large to process', 'overflow'],
  [429, 'Request too large for this model on tokens per min', 'overflow'],
  [400, "Invalid 'tools[0].function.name': string too long", 'refused'],
  [400, "Invalid schema for function 'f': In context=('properties', 'x'), schema must have a type", 'refused'],
  [500, 'Failed to parse tool call arguments as JSON', 'refused'],
  [501, 'This server does not support embeddings', 'refused'],
  [402, 'Payment required', 'quota'],
  [400, 'Your credit balance is too low', 'quota'],
  [429, 'You exceeded your current quota, please check your plan and billing details', 'rate-limited'],
  [400, 'API key not valid', 'key-refused'],
  [404, "model 'nope' not found", 'not-found'],
  [503, 'Loading model', 'overloaded'],
  [529, 'Overloaded', 'overloaded'],
  [498, 'Flex tier capacity exceeded', 'overloaded'],
  [422, 'Input validation error: `inputs` tokens + `max_new_tokens` must be at most 4096', 'overflow'],
  [400, 'Range of input length should be 1 to 30720', 'overflow'],
  [400, 'max_tokens exceeds the output token limit of 8192', 'refused'],
  [400, 'The description of the tool input is too long', 'refused'],
  [403, 'Your team has either used all available credits or reached its monthly spending limit', 'quota'],
  [403, 'Key limit exceeded', 'quota'],
  [400, 'You have reached your specified API usage limits', 'quota'],
  [400, 'No models loaded. Please load a model', 'not-found'],
  [400, 'The model `old` has been decommissioned', 'not-found'],
];

describe('a refusal', () => {
  const start = useServers();

  for (const [status, words, kind] of CASES) {
    it(`${status} "${words}" is ${kind}, in any shape of body`, () => {
      for (const shape of SHAPES) {
        const error = refusal(status, shape(words));
        assert.deepEqual([error.kind, error.status, error.code], [kind, status, 'model-error']);
        assert.ok(error.message.includes(words), error.message);
      }
    });
  }

  it('tells a wrong path, model name, key and context size apart in its first words', () => {
    const errors = [
      refusal(404, '404 page not found'),
      refusal(404, { error: { message: 'The model `x` does not exist' } }),
      refusal(401, {}),
      refusal(413, '<html><title>Too large</title></html>'),
    ];
    assert.deepEqual(
      errors.map(({ message }) => message.split(':')[0]),
      ['Wrong URL path', 'Unknown model name', 'API key refused', 'Context too small'],
    );
  });

  it('says how long to wait', () => {
    assert.equal(refusal(429, '', { headers: { 'retry-after': '300' } }).retryAfterMs, 300_000);
    assert.equal(refusal(429, '', { headers: { 'retry-after': new Date(0).toUTCString() } }).retryAfterMs, 0);
    assert.equal(refusal(429, '', { headers: { 'retry-after': 'soon' } }).retryAfterMs, undefined);
  });

  it('stays readable with a key of one letter', () => {
    const { message } = refusal(401, 'Incorrect API key provided: e.', { apiKey: 'e' });
    assert.match(message, /Incorrect API key provided: \[redacted\]/);
  });

  it('is not tried again when credit has run out, or the wait is long', async () => {
    const server = await start();
    const model = modelOf({ baseUrl: server.url });
    server.script(() => ({ status: 429, raw: '{"error":{"message":"No more","code":"insufficient_quota"}}' }));
    await assert.rejects(ask(model, { retries: true }), { kind: 'quota', message: /out of credit/i });
    server.script(() => ({ status: 429, headers: { 'retry-after': '300' } }));
    await assert.rejects(ask(model, { retries: true }), { kind: 'rate-limited', retryAfterMs: 300_000 });
    assert.equal(server.requests.length, 2);
  });
});
