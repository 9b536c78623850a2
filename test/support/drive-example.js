const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { readExample, withModelUrl } = require('./examples');

/** A Debug node becomes a line in the log, where the test can read it. */
function withLoggedDebug(node) {
  const func = `node.log('shown ${node.id} ' + JSON.stringify(msg.${node.complete}));`;
  return node.type === 'debug' ? { ...node, type: 'function', func, outputs: 0 } : node;
}

/** Nodes are named by their ids, less the leading "example-". */
function driveExample(nodeRed) {
  function shownBy(debug) {
    const lines = nodeRed.log().matchAll(new RegExp(`shown example-${debug} (.*)\n`, 'g'));
    return [...lines].map(([, json]) => JSON.parse(json));
  }

  /** Clicks an Inject node and resolves with what the Debug node shows next. */
  async function click(inject, debug) {
    const earlier = shownBy(debug).length;
    assert.equal((await nodeRed.post(`/inject/example-${inject}`)).status, 200);
    await eventually(() => assert.equal(shownBy(debug).length, earlier + 1, nodeRed.log().slice(-2000)));
    return shownBy(debug).at(-1);
  }

  return { click, shownBy };
}

/** Deploys one example on a rig, with the rig's model and any `added` nodes. */
async function deployExample({ nodeRed, server }, name, added = []) {
  await nodeRed.deploy([...withModelUrl(readExample(name), server.url), ...added].map(withLoggedDebug));
  return driveExample(nodeRed);
}

/** The examples use `promptCache`, so a part of the memory travels in front of the latest message. */
const given = ({ system, lastUser }) => `${system}\n${lastUser}`;
const said = (text) => text.replace(/^<context>[^]*<\/context>\s*/, '');

module.exports = { deployExample, driveExample, given, said, withLoggedDebug };
