const { OpenAI } = require('openai');

const KEYS = { front: 'key-of-the-front-end', ann: 'key-of-ann-0123456789', bob: 'key-of-bob-0123456789' };
const KEY_LIST = [{ key: KEYS.front }, { key: KEYS.ann, userId: 'ann' }, { key: KEYS.bob, userId: 'bob' }];

/** The rig's flow with an endpoint at /ai, and a memory with User scope. */
function withEndpoint({ endpoint, keys = KEY_LIST, nodes = [], memory, ...changes } = {}) {
  return {
    ...changes,
    memory: { scope: 'user', ...memory },
    nodes: [{ id: 'endpoint', type: 'agent-endpoint', agent: 'agent', path: '/ai', ...endpoint }, ...nodes],
    credentials: { endpoint: { keys: typeof keys === 'string' ? keys : JSON.stringify(keys) } },
  };
}

/** OpenAI's own client. */
const clientOf = ({ nodeRed }, apiKey = KEYS.ann, defaultHeaders = {}) =>
  new OpenAI({ baseURL: `${nodeRed.url}/ai/v1`, apiKey, defaultHeaders });

/** Texts are the user's and the assistant's in turn. */
const conversation = (...messages) =>
  messages.map((it, index) => (it.role ? it : { role: index % 2 ? 'assistant' : 'user', content: it }));

const complete = (client, messages, more = {}, options = {}) =>
  client.chat.completions.create({ model: 'agent', messages: conversation(...messages), ...more }, options);

module.exports = { clientOf, complete, conversation, KEY_LIST, KEYS, withEndpoint };
