const assert = require('node:assert/strict');
const { exportedNode, selectNode, showFlow } = require('#harness/browser');
const { exportedNodes, importCopy, paste, problemsOf, undo } = require('#harness/editor-actions');
const { agent, memory, model } = require('#harness/http-flows');
const { editorFixture, laidOut } = require('./editor-fixture');

const tab = (id, properties) => ({ id, type: 'tab', label: id, ...properties });
const share = (properties) => ({ peerCanvasNodeId: 'peer', permission: 'read', ...properties });

function flows({ entry = share(), peerFlow = 'one', ownerTab = tab('one'), peer, more = [] } = {}) {
  return laidOut([
    ownerTab,
    tab('two'),
    tab('three'),
    model('http://127.0.0.1:9/v1'),
    memory(),
    agent('owner', { z: 'one', memoryShares: [entry] }),
    agent('peer', { z: peerFlow, ...peer }),
    ...more,
  ]);
}

async function sharesOf(page, id) {
  return (await exportedNode(page, id)).memoryShares;
}

async function carry(page, ids, key, toFlow) {
  for (const [index, id] of ids.entries()) await selectNode(page, id, index > 0 ? ['ControlOrMeta'] : []);
  await page.keyboard.press(`ControlOrMeta+${key}`);
  await showFlow(page, toFlow);
  await paste(page);
}

describe('a share', () => {
  const editor = editorFixture();

  it('follows its peer through cut and paste, and back through undo', async () => {
    const page = await editor.open(flows());
    await carry(page, ['peer'], 'x', 'two');
    assert.deepEqual(await sharesOf(page, 'owner'), [share({ peerWorkflowId: 'two' })]);
    assert.deepEqual(await problemsOf(page, 'owner'), []);
    await undo(page);
    assert.match((await problemsOf(page, 'owner'))[0], /has been deleted/);
    await undo(page);
    assert.deepEqual(await sharesOf(page, 'owner'), [share({ peerWorkflowId: 'one' })]);
    assert.deepEqual(await problemsOf(page, 'owner'), []);
  });

  it('still reaches its peer when the owner moves', async () => {
    const page = await editor.open(flows());
    await carry(page, ['owner'], 'x', 'two');
    assert.deepEqual(await sharesOf(page, 'owner'), [share({ peerWorkflowId: 'one' })]);
  });

  it('follows its peer into a subflow', async () => {
    const page = await editor.open(flows());
    await selectNode(page, 'peer');
    await page.evaluate('RED.actions.invoke("core:convert-to-subflow")');
    const [subflow] = await exportedNodes(page, 'subflow');
    assert.deepEqual(await sharesOf(page, 'owner'), [share({ peerWorkflowId: subflow.id })]);
  });

  it('holds between the copies when owner and peer are pasted together', async () => {
    const entry = share({ peerWorkflowId: 'one', permission: 'write', allowAnonymous: true });
    const page = await editor.open(flows({ entry }));
    await carry(page, ['owner', 'peer'], 'c', 'two');
    const [ownerCopy, peerCopy] = (await exportedNodes(page, 'agent')).filter(({ z }) => z === 'two');
    assert.deepEqual(ownerCopy.memoryShares, [{ ...entry, peerWorkflowId: 'two', peerCanvasNodeId: peerCopy.id }]);
    assert.deepEqual(await sharesOf(page, 'owner'), [entry]);
  });

  it('holds between the copies when their two flows are imported again, one of them locked', async () => {
    const ownerTab = tab('one', { locked: true });
    const original = flows({ entry: share({ peerWorkflowId: 'two' }), peerFlow: 'two', ownerTab });
    const page = await editor.open(original);
    await showFlow(page, 'three');
    await importCopy(page, original);
    const [ownerCopy, peerCopy] = (await exportedNodes(page, 'agent')).filter(({ id, name }) => id !== name);
    assert.deepEqual(ownerCopy.memoryShares, [share({ peerWorkflowId: peerCopy.z, peerCanvasNodeId: peerCopy.id })]);
    assert.deepEqual(await problemsOf(page, ownerCopy.id), []);
  });

  it('that names the wrong flow is flagged, and no move turns it into a grant', async () => {
    const page = await editor.open(flows({ peerFlow: 'two' }));
    await showFlow(page, 'two');
    await carry(page, ['peer'], 'x', 'three');
    assert.deepEqual(await sharesOf(page, 'owner'), [share()]);
    assert.match((await problemsOf(page, 'owner'))[0], /on another flow/);
  });

  it('on a locked flow stays as it is, with a warning', async () => {
    const entry = share({ peerWorkflowId: 'two' });
    const page = await editor.open(flows({ entry, peerFlow: 'two', ownerTab: tab('one', { locked: true }) }));
    await showFlow(page, 'two');
    await carry(page, ['peer'], 'x', 'three');
    await page.getByText('could not follow the move, because its flow is locked').waitFor();
    assert.deepEqual(await sharesOf(page, 'owner'), [entry]);
  });

  for (const [file, problems] of [
    ['other.sqlite', 1],
    ['./agent-memory/memory.sqlite', 0],
  ]) {
    it(`for writing from ${file} into the embedded file has ${problems} problems`, async () => {
      const more = [{ id: 'storage', type: 'agent-storage', file }, memory({ id: 'far', storage: 'storage' })];
      const page = await editor.open(flows({ entry: share({ permission: 'write' }), peer: { memory: 'far' }, more }));
      const found = await problemsOf(page, 'owner');
      assert.equal(found.filter((problem) => problem.includes('same storage')).length, problems);
    });
  }
});
