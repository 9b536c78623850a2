const { AgentRig } = require('#harness/agent-rig');
const { freshDatabaseUrl } = require('#harness/postgres');

/** Two Node-RED processes for a suite. Each has a model server of its own, which shows who made a call. */
function useInstances() {
  const rigs = [];
  before(async () => rigs.push(...(await Promise.all([AgentRig.start(), AgentRig.start()]))));
  after(() => Promise.all(rigs.map((rig) => rig.dispose())));
  // A database is left alone once its test is over.
  afterEach(() => Promise.all(rigs.map((rig) => rig.nodeRed.deploy([]))));

  /** Deploys both at the same moment on one empty database. */
  return async function deployBoth(changes, script = () => 'ok') {
    const url = await freshDatabaseUrl(process.env.AGENT_TEST_POSTGRES_URL);
    for (const rig of rigs) {
      rig.storage = { engine: 'postgres', url };
      rig.server.requests.length = 0;
      rig.server.script(script);
    }
    await Promise.all(rigs.map((rig) => rig.deploy(changes)));
    return rigs;
  };
}

/** The extraction of a message "I like <Thing>". */
function extractLiking({ lastUser }) {
  const [evidence, target] = /(?<=<message>\n.*)I like (\w+)/.exec(lastUser) ?? [];
  return { json: { relationships: target ? [{ source: 'user', type: 'likes', target, evidence }] : [] } };
}

module.exports = { extractLiking, useInstances };
