const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { PACKAGE_NAME, startNodeRed } = require('#harness/node-red');
const { KEY, promptOf } = require('./real-agent');
const { once } = require('./routes');

const EXAMPLE = `/library/examples/flows/${PACKAGE_NAME}/${encodeURIComponent('01 - First agent')}`;

function checkFirstExample(agent) {
  describe('the first example, imported into a fresh Node-RED', () => {
    let nodeRed;
    before(async () => (nodeRed = await startNodeRed()));
    after(() => nodeRed?.dispose());

    /** The model node gets this server, and the Debug node writes to the log too. */
    function adapted(node) {
      if (node.type === 'agent-model') return { ...node, ...agent.connection(), temperature: 0, maxOutputTokens: 8 };
      return node.type === 'debug' ? { ...node, console: true } : node;
    }

    async function click(inject) {
      const replies = () => nodeRed.log().split('[debug:reply]').length;
      const earlier = replies();
      assert.equal((await nodeRed.post(`/inject/example-first-${inject}`)).status, 200);
      await eventually(() => assert.equal(replies(), earlier + 1, nodeRed.log().slice(-1500)), 180_000);
    }

    it('stores a fact, and after a restart the server finds it in the prompt', async () => {
      const example = await (await fetch(nodeRed.url + EXAMPLE, { headers: { connection: 'close' } })).json();
      await nodeRed.deploy(example.map(adapted), 'full', { 'example-first-model': { apiKey: KEY } });
      agent.proxy.steer(once((body) => agent.route.call(body, 'memory_write', { key: 'hobby', value: 'beekeeping' })));
      await click('tell');

      await nodeRed.restart();
      agent.proxy.exchanges.length = 0;
      await click('ask');
      const [asked] = agent.calls;
      assert.equal(asked.status, 200);
      assert.match(promptOf(asked), /<facts>.*hobby[^<]*beekeeping.*<\/facts>/);
    });
  });
}

module.exports = { checkFirstExample };
