const assert = require('node:assert/strict');
const { storageNode } = require('#harness/agent-rig');
const { eventually } = require('#harness/eventually');
const { action, agent, exposed, memory } = require('#harness/http-flows');
const { freshStorageConfig } = require('#harness/storage');
const { extracting, isExtraction, linksOf, stating, teach } = require('#support/graph-helpers');
const { gate, useAgent } = require('#support/use-rig');

const PUMP = /Pump 7 located_in Hall B/;
const share = (permission, more) => ({ peerCanvasNodeId: 'peer', permission, ...more });
const acrossTabs = (permission, more) => share(permission, { peerWorkflowId: 'far', ...more });

describe('sharing a graph', () => {
  let rig;
  useAgent((started) => (rig = started));

  function flowOf(memoryShares, { owner, peer, nodes = [], ...more } = {}) {
    const peerNodes = [
      agent('peer', peer),
      exposed('/peer', 'peer'),
      action('peer-action', { agent: 'peer' }),
      exposed('/peer-memory', 'peer-action'),
    ];
    return { agent: { name: 'Plant', memoryShares, ...owner }, nodes: [...peerNodes, ...nodes], ...more };
  }

  async function start(...args) {
    await rig.reset(flowOf(...args));
    rig.server.script(extracting());
    await rig.act('graph.merge', stating('Pump 7|located_in|Hall B'));
  }

  async function promptOf(path = '/peer', msg = {}) {
    await rig.say('Where is Pump 7?', msg, path);
    return rig.prompt.system;
  }

  const warnings = async () => {
    const events = await rig.act('events.list', { method: 'agent.warning' }, {}, '/peer-memory');
    return events.map(({ content }) => content.message).join('\n');
  };
  const teachPeer = (text, msg) => teach(rig, text, msg, '/peer');

  it('lets the peer read, naming the owner, with neither graph switched on', async () => {
    await start([share('read')]);
    assert.match(await promptOf(), /<shared_graph>\nFacts shared by the agent "Plant"[^]*Pump 7 located_in Hall B/);
  });

  it('writes nothing through a read share', async () => {
    await start([share('read')], { peer: { persistentMemoryEnabled: true } });
    await teachPeer('I like tea.');
    await rig.act('flush', {}, {}, '/peer-memory');
    assert.deepEqual(await linksOf(rig), ['Pump 7 located_in Hall B']);
    assert.deepEqual(await linksOf(rig, { path: '/peer-memory' }), ['user likes tea']);
    assert.doesNotMatch(await promptOf('/chat'), /tea/);
  });

  it('takes write over read, and shows the extractor no other graph', async () => {
    await start([share('read'), share('write')], { peer: { persistentMemoryEnabled: true } });
    await rig.act('graph.merge', stating('Pump 7|hides|Private'), {}, '/peer-memory');
    await teachPeer('I like Pump 7.');
    await rig.act('flush', {}, {}, '/peer-memory');
    assert.deepEqual(await linksOf(rig), ['Pump 7 located_in Hall B', 'user likes Pump 7']);
    const seen = rig.server.requests.filter(isExtraction).map(({ lastUser }) => lastUser.match(/Hall B|Private/g));
    assert.deepEqual(seen.map((names) => [...new Set(names)].join()).sort(), ['Hall B', 'Private']);
  });

  it('is not transitive', async () => {
    const peer = { memoryShares: [share('write', { peerCanvasNodeId: 'third' })] };
    await start([share('write')], { peer, nodes: [agent('third'), exposed('/third', 'third')] });
    await rig.say('I like tea.', {}, '/third');
    await rig.act('flush', {}, {}, '/peer-memory');
    assert.doesNotMatch(await promptOf('/third'), PUMP);
    assert.deepEqual(await linksOf(rig, { path: '/peer-memory' }), ['user likes tea']);
    assert.deepEqual(await linksOf(rig), ['Pump 7 located_in Hall B']);
  });

  it('crosses tabs for a user, and for an anonymous run only when allowed', async () => {
    await start([acrossTabs('write')], { peer: { z: 'far' } });
    assert.match(await promptOf('/peer', { userId: 'a' }), PUMP);
    assert.doesNotMatch(await promptOf(), PUMP);
    assert.match(await warnings(), /"Plant" was skipped.*Send a user id.*allowAnonymous/);
    await teachPeer('I like tea.');
    assert.equal((await linksOf(rig)).length, 1);

    await rig.deploy(flowOf([acrossTabs('write', { allowAnonymous: true })], { peer: { z: 'far' } }), 'nodes');
    assert.match(await promptOf(), PUMP);
    await teachPeer('I like tea.');
    assert.equal((await linksOf(rig)).length, 2);
  });

  it('grants nothing and is flagged when the peer is on another tab or gone', async () => {
    await start([share('read'), share('read', { peerCanvasNodeId: 'gone' })], { peer: { z: 'far' } });
    assert.doesNotMatch(await promptOf('/peer', { userId: 'a' }), PUMP);
    for (const id of ['peer', 'gone']) assert.match(rig.nodeRed.log(), new RegExp(`share with "${id}" grants nothing`));
  });

  for (const [change, shares] of Object.entries({ 'taken away': [], 'made read-only': [share('read')] })) {
    it(`stops running and queued jobs when it is ${change} by a partial deploy`, async () => {
      await start([share('write')]);
      const held = gate();
      rig.server.script(async (request) => (isExtraction(request) && (await held), extracting()(request)));
      for (const text of ['I like tea.', 'I like coffee.']) await rig.say(text, {}, '/peer');
      await rig.server.waitFor(isExtraction);
      await rig.deploy(flowOf(shares), 'nodes');
      held.open();
      assert.deepEqual(await rig.act('flush', {}, {}, '/peer-memory'), { pending: 0, failed: 0 });
      assert.deepEqual(await linksOf(rig), ['Pump 7 located_in Hall B']);
      assert.equal(rig.server.requests.filter(isExtraction).length, 1);
      assert.equal(PUMP.test(await promptOf()), shares.length > 0);
    });
  }

  it('keeps queued jobs through a deploy and a restart that leave the share', async () => {
    await start([share('write')]);
    rig.server.script((request) => (isExtraction(request) ? { hang: true } : 'ok'));
    await rig.say('I like tea.', {}, '/peer');
    await rig.deploy(flowOf([share('write')], { owner: { contextSize: 5 } }), 'nodes');
    await rig.nodeRed.stop();
    rig.server.script(extracting());
    await rig.nodeRed.restart();
    await eventually(async () => assert.ok((await linksOf(rig)).includes('user likes tea')));
  });

  it("uses the layer that the owner's scope picks", async () => {
    await start([share('write')], { owner: { graphScope: 'user' } });
    await teachPeer('I like tea.', { userId: 'a' });
    assert.deepEqual(await linksOf(rig, { userId: 'a' }), ['user likes tea']);
    assert.deepEqual(await linksOf(rig), ['Pump 7 located_in Hall B']);
    assert.match(await promptOf('/peer', { userId: 'a' }), /likes tea/);
    const other = await promptOf('/peer', { userId: 'b' });
    assert.deepEqual([PUMP.test(other), /tea/.test(other)], [true, false]);
  });

  it('reads across storages, and flags a write', async () => {
    const { node, credentials } = storageNode('other-storage', await freshStorageConfig());
    const nodes = [node, memory({ id: 'other-memory', storage: node.id })];
    await start([share('write')], { peer: { memory: 'other-memory' }, nodes, credentials });
    await teachPeer('I like tea.');
    assert.match(rig.prompt.system, PUMP);
    assert.equal(rig.server.requests.filter(isExtraction).length, 0);
    assert.match(rig.nodeRed.log(), /read-only: writing needs both agents on the same storage/);
  });

  it('fits all shared graphs in one budget, with a section for each', async () => {
    const second = [
      agent('second', { memoryShares: [share('read')] }),
      action('second-action', { agent: 'second' }),
      exposed('/second-memory', 'second-action'),
    ];
    await start([share('read')], { peer: { memoryBudget: 1500 }, nodes: second });
    const many = stating(...Array.from({ length: 200 }, (_, n) => `Valve ${n}|feeds|Tank ${n}`));
    for (const path of ['/memory', '/second-memory']) await rig.act('graph.merge', many, {}, path);
    const [text] = /<shared_graph>[^]*<\/shared_graph>/.exec(await promptOf());
    assert.ok(text.length <= 1500 && text.length > 1300, String(text.length));
    assert.deepEqual(text.match(/(?<=by the agent ")\w+/g).sort(), ['Plant', 'second']);
  });

  it('reaches an agent inside a subflow, and leaves one', async () => {
    const port = { x: 0, y: 0, wires: [{ id: 'inner', port: 0 }] };
    const nodes = [
      { id: 'sub', type: 'subflow', name: 'Sub', in: [port], out: [port] },
      agent('inner', { z: 'sub', name: 'Inner', persistentMemoryEnabled: true, memoryShares: [share('read')] }),
      { id: 'instance', type: 'subflow:sub' },
      exposed('/inner', 'instance'),
    ];
    await start([share('read', { peerWorkflowId: 'sub', peerCanvasNodeId: 'inner' })], { nodes });
    await rig.say('I like tea.', {}, '/inner');
    assert.match(rig.prompt.system, PUMP);
    await eventually(async () => assert.match(await promptOf(), /shared by the agent "Inner"[^]*likes tea/));
  });
});
