const assert = require('node:assert/strict');
const { canvasNode, closeDialog, exportedNode, openDialog, selectNode } = require('#harness/browser');
const {
  exportedNodes,
  outputsShown,
  paste,
  problemsOf,
  showDialogTab,
  undo,
  unfold,
} = require('#harness/editor-actions');
const { agent, memory, model } = require('#harness/http-flows');
const { editorFixture, laidOut } = require('./editor-fixture');

const z = 'home';
const lamp = { id: 'lamp', type: 'agent-tool', z, name: 'Lamp' };

function flows(...nodes) {
  return laidOut([{ id: z, type: 'tab', label: 'Home' }, model('http://127.0.0.1:9/v1'), memory(), ...nodes]);
}

async function setStream(page, isOn) {
  await openDialog(page, 'agent');
  await unfold(page);
  await page.setChecked('#node-input-stream', isOn);
  await closeDialog(page);
}

describe('an agent on the canvas', () => {
  const editor = editorFixture();

  it("gets a review output when a sub-agent's tool comes to need approval, and loses it on undo", async () => {
    const page = await editor.open(
      flows(
        agent('agent', { z, subAgents: ['middle'] }),
        agent('middle', { z, subAgents: ['inner'] }),
        agent('inner', { z, tools: ['lamp'] }),
        lamp,
      ),
    );
    assert.equal(await outputsShown(page, 'agent'), 1);
    await openDialog(page, 'lamp');
    await page.check('#node-input-approval');
    await closeDialog(page);
    assert.equal(await outputsShown(page, 'agent'), 2);
    await undo(page);
    assert.equal(await outputsShown(page, 'agent'), 1);
  });

  it('has three outputs while it streams', async () => {
    const page = await editor.open(flows(agent('agent', { z })));
    await setStream(page, true);
    assert.equal(await outputsShown(page, 'agent'), 3);
    await setStream(page, false);
    assert.equal(await outputsShown(page, 'agent'), 1);
  });

  it('keeps a wired output that it no longer needs, also when the flow gives no count', async () => {
    const wires = [[], [], ['sink']];
    const page = await editor.open(flows(agent('agent', { z, stream: true, wires }), { id: 'sink', type: 'debug', z }));
    await setStream(page, false);
    assert.deepEqual((await exportedNode(page, 'agent')).wires, wires);
    await selectNode(page, 'sink');
    await page.keyboard.press('Delete');
    assert.equal(await outputsShown(page, 'agent'), 1);
    await undo(page);
    assert.equal(await outputsShown(page, 'agent'), 3);
    assert.deepEqual((await exportedNode(page, 'agent')).wires, wires);
  });

  it('is flagged while one of its tools is deleted', async () => {
    const page = await editor.open(flows(agent('agent', { z, tools: ['lamp'] }), lamp));
    await selectNode(page, 'lamp');
    await page.keyboard.press('Delete');
    assert.deepEqual(await problemsOf(page, 'agent'), ['Tools: A tool has been deleted. Remove it from the list.']);
    await undo(page);
    assert.deepEqual(await problemsOf(page, 'agent'), []);
  });

  it('refers to the copies of the nodes that it was pasted with', async () => {
    const action = { id: 'action', type: 'agent-memory-action', z, agent: 'agent' };
    const page = await editor.open(
      flows(agent('agent', { z, tools: ['lamp'], subAgents: ['helper'] }), agent('helper', { z }), lamp, action),
    );
    await selectNode(page, 'agent');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.press('ControlOrMeta+c');
    await paste(page);
    const [, , agentCopy, helperCopy] = await exportedNodes(page, 'agent');
    const [, lampCopy] = await exportedNodes(page, 'agent-tool');
    const [, actionCopy] = await exportedNodes(page, 'agent-memory-action');
    assert.deepEqual([agentCopy.tools, agentCopy.subAgents], [[lampCopy.id], [helperCopy.id]]);
    assert.equal(actionCopy.agent, agentCopy.id);
  });

  it('shows a brain if it has a model or a graph; the brain and the dialog ask for the panel', async () => {
    const page = await editor.open(
      flows(
        agent('agent', { z }),
        agent('bare', { z, model: '' }),
        agent('curated', { z, model: '', persistentMemoryEnabled: true }),
      ),
    );
    const brain = (id) => canvasNode(page, id).locator('.agent-brain');
    await page.evaluate('window.opened = []; RED.events.on("agent-memory:open", (request) => opened.push(request))');
    await brain('curated').click();
    assert.deepEqual([await brain('agent').isVisible(), await brain('bare').isVisible()], [true, false]);

    await openDialog(page, 'agent');
    await page.fill('#node-input-name', 'Butler');
    await showDialogTab(page, 'Memory');
    await page.getByRole('button', { name: 'Share memory' }).click();
    await page.waitForFunction('opened.length === 2');
    assert.deepEqual(await page.evaluate('opened'), [
      { nodeId: 'curated', tab: 'graph' },
      { nodeId: 'agent', tab: 'sharing' },
    ]);
    assert.equal((await exportedNode(page, 'agent')).name, 'Butler');
  });
});
