const assert = require('node:assert/strict');
const { AgentRig } = require('#harness/agent-rig');

/** One Node-RED for a whole suite. Every test also proves that the strict model server took all of its requests. */
function useRig(onStarted, options) {
  let rig;
  before(async () => onStarted((rig = await AgentRig.start(options))));
  afterEach(() => assert.deepEqual(rig.server.rejections.splice(0), []));
  after(() => rig.dispose());
}

function assertError(reply, code, pattern) {
  assert.equal(reply.error?.code, code, JSON.stringify(reply).slice(0, 500));
  if (pattern) assert.match(reply.error.message, pattern);
}

const isExtraction = ({ schemaName }) => schemaName === 'memory_extraction';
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

module.exports = { assertError, callsTools, echo, gate, isExtraction, useRig };
