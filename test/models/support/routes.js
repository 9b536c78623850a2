// Each way from a provider to a server, with the fields that make a tiny model say a given thing there.
// The server still renders the prompt, runs the model, and parses and sends the answer.

const openAiFormat = (schema) => ({
  response_format: { type: 'json_schema', json_schema: { name: 'forced', schema } },
});
const ollamaFormat = (schema) => ({ format: schema });

/** llama.cpp goes on from a begun answer, and refuses one that breaks the grammar that it built from the tools. */
function begunCall({ messages }, name, input) {
  const content = `<tool_call>\n{"name": "${name}", "arguments": ${JSON.stringify(input)}`;
  return { messages: [...messages, { role: 'assistant', content }] };
}

const LLAMA_CPP = {
  title: 'llama.cpp as openai-compatible',
  provider: 'openai-compatible',
  path: '/v1',
  limit: (tokens) => ({ max_tokens: tokens }),
  format: openAiFormat,
  call: (body, name, input) => ({ ...begunCall(body, name, input), tool_choice: 'required', max_tokens: 40 }),
};

const LLAMA_CPP_ANTHROPIC = {
  title: 'llama.cpp as anthropic',
  provider: 'anthropic',
  path: '/v1',
  call: (body, name, input) => ({ ...begunCall(body, name, input), tool_choice: { type: 'any' }, max_tokens: 40 }),
};

const OLLAMA = {
  title: 'Ollama as ollama',
  provider: 'ollama',
  path: '',
  limit: (tokens, { options }) => ({ options: { ...options, num_predict: tokens } }),
  format: ollamaFormat,
  call: (body, name, input) => saying(OLLAMA, body, { name, arguments: input }),
};

const OLLAMA_COMPATIBLE = {
  ...LLAMA_CPP,
  title: 'Ollama as openai-compatible',
  call: (body, name, input) => saying(OLLAMA_COMPATIBLE, body, { name, arguments: input }),
};

const OLLAMA_ANTHROPIC = { title: 'Ollama as anthropic', provider: 'anthropic', path: '/v1' };

/** The answer is this JSON value. */
function saying(route, body, value) {
  return { ...route.format({ const: value }), ...route.limit(300, body) };
}

/** The answer goes on for minutes. */
function rambling(route, body) {
  const schema = { type: 'array', minItems: 200, items: { const: 'one word after another, and so on, and so forth' } };
  return { ...route.format(schema), ...route.limit(4000, body) };
}

/** Steers the next request alone. */
function once(steering) {
  let used = false;
  return (body) => {
    if (used || !body.messages) return undefined;
    used = true;
    return steering(body);
  };
}

module.exports = {
  LLAMA_CPP,
  LLAMA_CPP_ANTHROPIC,
  OLLAMA,
  OLLAMA_ANTHROPIC,
  OLLAMA_COMPATIBLE,
  once,
  rambling,
  saying,
};
