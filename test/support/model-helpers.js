const { startModelServer } = require('#harness/model-server');
const { Model } = require('#lib/model/model');
const { readModelSettings } = require('#nodes/agent-model/model-settings');
const { MODEL_PROPERTIES } = require('#nodes/agent-model/properties');
const { ConfigReader } = require('#nodes/common/config-reader');

const PROVIDERS = ['openai', 'openai-compatible', 'ollama', 'anthropic'];

function settingsOf({ apiKey, ...properties }) {
  const saved = { provider: 'openai-compatible', model: 'scripted', ...properties };
  return readModelSettings(new ConfigReader(MODEL_PROPERTIES, saved), apiKey);
}

const modelOf = (properties) => new Model(settingsOf(properties));

/** One try, with the pieces of a stream in `pieces`. */
async function ask(model, { stream, ...call } = {}) {
  const pieces = [];
  const answer = await model.call({
    system: 'Be brief.',
    messages: [{ role: 'user', content: 'Hi' }],
    timeoutMs: 20_000,
    signal: new AbortController().signal,
    retries: false,
    onText: stream ? (piece) => pieces.push(piece) : undefined,
    ...call,
  });
  return { ...answer, pieces };
}

/** A question, the model's tool calls, and their results. */
function afterCalls(parts) {
  const results = parts
    .filter(({ type }) => type === 'tool-call')
    .map(({ toolCallId, toolName }) => ({
      type: 'tool-result',
      toolCallId,
      toolName,
      output: { type: 'text', value: 'noon' },
    }));
  return [
    { role: 'user', content: 'Time?' },
    { role: 'assistant', content: JSON.parse(JSON.stringify(parts)) },
    { role: 'tool', content: results },
  ];
}

/** Returns a function that starts scripted servers, which close with the test. */
function useServers() {
  const servers = [];
  afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));
  return async (options) => {
    servers.push(await startModelServer(options));
    return servers.at(-1);
  };
}

/** A scripted reply that is these server-sent events. */
const events = (...all) => ({ raw: all.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('') });

module.exports = { afterCalls, ask, events, modelOf, PROVIDERS, settingsOf, useServers };
