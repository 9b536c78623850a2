const assert = require('node:assert/strict');
const { loginOf, SECURED_SETTINGS } = require('#harness/admin-api');
const { closeDialog, deploy, exportedNode, openDialog, selectNode, showFlow } = require('#harness/browser');
const actions = require('#harness/editor-actions');
const { GraphPage } = require('#harness/graph-page');
const { agent, exposed, flow, memory, model, tool } = require('#harness/http-flows');
const { PanelPage } = require('#harness/panel-page');
const { editorFixture } = require('./editor-fixture');
const { becomes, shows } = require('./graph-fixture');

const { createStore, exportedNodes, importExample, openConfig, paste, saveConfig, showDialogTab } = actions;
const [EXAMPLE_TAB, ASSISTANT] = ['example-graph-tab', 'example-graph-agent'];

const LEARNT = {
  Acme: { source: 'user', type: 'works_at', target: 'Acme' },
  Rome: { source: 'user', type: 'lives_in', target: 'Rome' },
};

function script({ schemaName, last, lastUser: withContext }) {
  const lastUser = withContext.replace(/^<context>[^]*?<\/context>\n/, '');
  const named = Object.keys(LEARNT).filter((name) => lastUser.includes(name));
  if (schemaName) return { json: { relationships: named.map((name) => LEARNT[name]) } };
  if (last.role === 'tool') return `Done: ${last.text}`;
  if (named[0] === 'Acme') return { toolCalls: [{ name: 'memory_write', input: { key: 'employer', value: 'Acme' } }] };
  return lastUser.includes('lamp') ? { toolCalls: [{ name: 'lamp', input: {} }] } : `You said: ${lastUser}`;
}

// Each step builds on the one before.
describe('from an example to a shared, reviewed agent, behind adminAuth and a non-root httpAdminRoot', () => {
  const editor = editorFixture({ settings: SECURED_SETTINGS });
  let rig;
  let page;
  let panel;
  let graph;

  before(async () => {
    ({ rig } = editor);
    rig.server.script(script);
    const flows = flow(
      model(rig.server.url),
      memory(),
      agent('desk', { z: 'support', name: 'Help desk', x: 300, y: 400 }),
      exposed('/desk', 'desk'),
      tool('lamp', { z: 'support', approval: true }, 'msg.payload = "lit"; return msg;'),
    );
    page = await editor.open(flows, { login: loginOf('admin') });
    await page.emulateMedia({ reducedMotion: 'reduce' });
    [panel, graph] = [new PanelPage(page), await GraphPage.watching(page)];
  });

  it('imports an example from the menu, and points its model at a server', async () => {
    await importExample(page, '04 - Persistent memory');
    await showFlow(page, EXAMPLE_TAB);
    await openDialog(page, ASSISTANT);
    const dialog = await openConfig(page, 'agent-model', 'edit');
    await dialog.getByLabel('Base URL').fill(rig.server.url);
    await saveConfig(dialog);
  });

  it('creates a memory, provisions both stores with the plus buttons, and deploys', async () => {
    const dialog = await openConfig(page, 'agent-memory', 'add');
    await createStore(dialog, 'facts', 'home_facts');
    await dialog.getByText('An existing store of what agents know.').waitFor();
    await createStore(dialog, 'events', 'home_events');
    await dialog.getByText('An existing store of conversations').waitFor();
    await saveConfig(dialog);
    await showDialogTab(page, 'Memory');
    await page.selectOption('#node-input-memoryTools', 'write');
    await showDialogTab(page, 'Tools');
    await page.locator('.agent-dialog .red-ui-editableList-addButton').first().click();
    await closeDialog(page);
    await deploy(page);
    const { facts, events } = await exportedNode(page, (await exportedNode(page, ASSISTANT)).memory);
    assert.deepEqual([facts, events], ['home_facts', 'home_events']);
  });

  it('clicks the brain, chats, and sees the graph grow', async () => {
    await graph.open(ASSISTANT);
    await panel.says('This graph is empty');
    await panel.show('Chat');
    await panel.chat('I work at Acme.');
    await panel.button('Remembered employer').waitFor();
    await panel.button('+2 entities, +1 relationship').click();
    await shows(graph.totals, '2 entities, 1 relationship');

    await panel.root.getByRole('button', { name: 'Open the large view' }).click();
    await panel.show('Chat');
    await panel.chat('I live in Rome.');
    await panel.show('Graph');
    await becomes(() => graph.labels(), ['Acme', 'Rome', 'lives in', 'user', 'works at']);
  });

  it('adds, edits and deletes an entity and a relationship, undoes, and follows a connection', async () => {
    async function save(values, title) {
      await graph.save(values);
      await graph.showsDetailsOf(title);
    }
    await graph.button('Add entity').click();
    await save({ Name: 'Pump' }, 'Pump');
    await graph.button('Edit').click();
    await save({ Name: 'Pump P200' }, 'Pump P200');
    await graph.button('Add relationship').first().click();
    await graph.pick(graph.field('Target'), 'Acme');
    await save({ Type: 'sold by' }, 'sold by');
    await graph.button('Edit').click();
    await save({ Type: 'made by' }, 'made by');
    await graph.button('Delete').click();
    await shows(graph.totals, '4 entities, 2 relationships');
    await graph.find('Pump P200');
    await page.keyboard.press('Delete');
    await shows(graph.totals, '3 entities, 2 relationships');
    assert.equal(await page.evaluate('RED.nodes.dirty()'), false);

    for (const totals of ['4 entities, 2 relationships', '4 entities, 3 relationships']) {
      await page.keyboard.press('ControlOrMeta+z');
      await shows(graph.totals, totals);
    }
    await graph.find('Pump P200');
    await graph.pane.getByRole('button', { name: 'Acme' }).click();
    await graph.showsDetailsOf('Acme');
    await shows(graph.pane, 'I work at Acme.');
  });

  it("shares with an agent on another tab, deploys, and finds the graph in that agent's prompt", async () => {
    async function deskPrompt() {
      await rig.say('Who makes the P200?', { userId: 'sam' }, '/desk');
      return rig.prompt.system;
    }
    await panel.show('Sharing');
    await panel.field('Flow').selectOption({ label: 'support' });
    await panel.field('Agent').selectOption({ label: 'Help desk' });
    await panel.button('Share').click();
    await panel.says('Changes take effect after Deploy.');
    assert.doesNotMatch(await deskPrompt(), /Pump P200/);
    await deploy(page);
    assert.match(await deskPrompt(), /Assistant[^]*Pump P200.*made_by.*Acme/);
  });

  it('edits a fact, which the next prompt holds', async () => {
    await panel.show('Facts');
    await panel.button('Edit employer').click();
    await panel.field('Value').fill('Globex');
    await panel.button('Save').click();
    await becomes(() => panel.facts(), ['employer = Globex']);
    await panel.show('Chat');
    await panel.chat('Who pays me?');
    await panel.says('You said: Who pays me?');
    assert.match(rig.prompt.system, /employer.*Globex/);
  });

  it('opens a trace', async () => {
    await panel.show('Sessions');
    await panel.content
      .getByRole('button', { name: /^Trace/ })
      .first()
      .click();
    await becomes(
      () => panel.content.locator('.am-step strong').allTextContents(),
      [
        ...['Message', 'Model call', 'Call to memory_write', 'Fact written', 'Result of memory_write'],
        ...['Model call', 'Reply', 'Model call to learn', 'Merged into the graph'],
      ],
    );
    await panel.says('Memory supplied: 1 fact');
    await panel.content.getByText('Call to memory_write').click();
    await panel.says('"value": "Acme"');
  });

  it('approves a review', async () => {
    await panel.show('Chat');
    await panel.chat('Switch on the lamp.');
    await panel.says('lamp needs approval');
    await panel.show('Sessions');
    await panel.button('Approve').first().click();
    await panel.says('Done: lit');
    await panel.button('Approve').first().waitFor({ state: 'detached' });
  });

  it('changes Scope, and finds the old facts on changing back', async () => {
    async function changeScope(label) {
      await panel.show('Settings');
      await panel.field('Scope').selectOption({ label });
      await deploy(page, panel.button('Deploy'));
      await panel.show('Facts');
    }
    await changeScope('User');
    await panel.says('Users appear here once they talk to the agent.');
    await changeScope('Session');
    await becomes(() => panel.facts(), ['employer = Globex']);
  });

  it('moves the peer, pastes owner and peer together, and sees the share follow', async () => {
    const card = panel.content.getByRole('listitem', { name: 'Help desk' });
    await panel.root.getByRole('button', { name: 'Back to the sidebar' }).click();
    await panel.show('Sharing');
    await showFlow(page, 'support');
    await selectNode(page, 'desk');
    await page.keyboard.press('ControlOrMeta+x');
    await showFlow(page, EXAMPLE_TAB);
    await paste(page);
    await selectNode(page, ASSISTANT);
    await shows(card, 'Persistent memory');

    await selectNode(page, 'desk', ['ControlOrMeta']);
    await page.keyboard.press('ControlOrMeta+c');
    await showFlow(page, 'support');
    await paste(page);
    const copies = (await exportedNodes(page, 'agent')).filter(({ z }) => z === 'support');
    const [owner, peer] = ['Assistant', 'Help desk'].map((name) => copies.find((copy) => copy.name === name));
    assert.deepEqual(owner.memoryShares, [
      { peerWorkflowId: 'support', peerCanvasNodeId: peer.id, permission: 'read', allowAnonymous: false },
    ]);
    await panel.agentPicker.selectOption(owner.id);
    await shows(card, 'support');
  });
});
