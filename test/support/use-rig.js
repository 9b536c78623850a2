const assert = require('node:assert/strict');
const { AgentFixture } = require('#harness/agent-fixture');
const { AgentRig } = require('#harness/agent-rig');
const { lean } = require('#harness/lean-node-red');

/** Every test also proves that the strict model server took all of its requests. */
function useForSuite(start, onStarted) {
  let rig;
  before(async () => onStarted((rig = await start())));
  afterEach(async () => {
    await rig.stopClock?.();
    assert.deepEqual(rig.server.rejections.splice(0), []);
  });
  after(() => rig.dispose());
}

/** The nodes inside this process, for a whole suite. */
const useAgent = (onStarted) => useForSuite(() => AgentFixture.open(), onStarted);

/** A Node-RED process for a whole suite: for kills, logins, settings and the real storage thread. */
const useRig = (onStarted, options) => useForSuite(() => AgentRig.start(lean(options)), onStarted);

function assertError(reply, code, pattern) {
  assert.equal(reply.error?.code, code, JSON.stringify(reply).slice(0, 500));
  if (pattern) assert.match(reply.error.message, pattern);
}

/** Ollama's protocol does not name the schema. */
const isExtraction = ({ schemaName, system }) =>
  schemaName === 'memory_extraction' || system.startsWith('You keep a knowledge graph');
const echo = ({ lastUser }) => `re: ${lastUser}`;

/** A script that asks for these tools, and then repeats their results. */
function callsTools(...toolCalls) {
  return ({ last, messages }) => {
    if (last.role !== 'tool') return { toolCalls };
    const results = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    return results.map(({ text }) => text).join(' | ');
  };
}

/** A promise with its `open`, to hold the model's answer back. */
function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

module.exports = { assertError, callsTools, echo, gate, isExtraction, useAgent, useRig };
