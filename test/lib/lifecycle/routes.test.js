const assert = require('node:assert/strict');
const { callAdmin } = require('#harness/admin-api');
const { HOME, OTHER_AGENT, useGraph } = require('#support/graph-driver');
const { assertError } = require('#support/use-rig');

describe('export, import and erasure over HTTP', () => {
  const graph = useGraph();

  it('exports a file that imports as a stream or as JSON, and adds nothing the second time', async () => {
    await graph.load(HOME);
    await graph.learn('A kettle.', { entities: [{ name: 'Kettle' }] }, { userId: 'a' });
    const before = await graph.stored();
    const download = await callAdmin(graph.rig.nodeRed, 'GET agents/agent/export?all=true');
    assert.match(download.headers.get('content-disposition'), /^attachment/);
    const file = JSON.stringify(download.body);

    await graph.reset();
    const upload = (body, type) => graph.postText('import', body, type);
    assertError(await upload(file.slice(0, -20), 'application/octet-stream'), 'invalid-input');
    assertError(await upload('a=b', 'application/x-www-form-urlencoded'), 'invalid-input', /octet-stream/);
    assert.deepEqual((await graph.stored()).names, []);
    const beyondApiMaxLength = file + ' '.repeat(6_000_000);
    assert.equal((await upload(beyondApiMaxLength, 'application/octet-stream')).entities, 4);
    assert.equal((await upload(file, 'application/json')).entities, 0);
    assert.deepEqual(await graph.stored(), before);
  });

  it('exports and forgets one user, and asks whom when nobody is named', async () => {
    await graph.reset();
    await graph.learn('A kettle.', { entities: [{ name: 'Kettle' }] }, { userId: 'a' });
    await graph.learn('An oven.', { entities: [{ name: 'Oven' }] }, { userId: 'b' });
    const exported = JSON.stringify(await graph.call('export?userId=a'));
    assert.match(exported, /Kettle/);
    assert.doesNotMatch(exported, /oven/i);
    for (const query of ['', '?userId=', '?all=true&userId=a']) {
      assertError(await graph.ask(`export${query}`), 'invalid-input');
    }
    for (const body of [{}, { userId: '' }]) assertError(await graph.ask('forget', body), 'invalid-input');
    const { entities, agents } = await graph.call('forget', { userId: 'a' });
    assert.deepEqual([entities, agents], [1, ['agent']]);
    assert.deepEqual((await graph.call('forget', { userId: 'a' })).agents, []);
    assert.deepEqual((await graph.stored()).names, ['Oven']);
  });

  it("deletes an agent's memory only once the agent has left the flows", async () => {
    await graph.load(HOME, { nodes: OTHER_AGENT });
    await graph.rig.act('graph.merge', { entities: [{ name: 'Oven' }] }, {}, '/other');
    const remove = async () => (await callAdmin(graph.rig.nodeRed, 'DELETE agents/agent/stored-agents/other')).body;
    const stored = async () =>
      (await graph.call('stored-agents')).map(({ agentId, entities, deployed }) => [agentId, entities, deployed]);
    assertError(await remove(), 'in-use');
    await graph.rig.deploy({ nodes: [{ ...OTHER_AGENT[0], d: true }] });
    assertError(await remove(), 'in-use');

    await graph.rig.deploy();
    assert.deepEqual(await stored(), [
      ['agent', 3, true],
      ['other', 1, false],
    ]);
    assert.equal((await remove()).entities, 1);
    assert.deepEqual(await stored(), [['agent', 3, true]]);
  });
});
