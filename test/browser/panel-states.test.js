const assert = require('node:assert/strict');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { loginOf, SECURED_SETTINGS } = require('#harness/admin-api');
const { closeDialog, deploy, openDialog, selectNode, intercept } = require('#harness/browser');
const { addNode, openConfig, saveConfig } = require('#harness/editor-actions');
const { agent, memory, tool } = require('#harness/http-flows');
const { PanelPage } = require('#harness/panel-page');
const { callsTools } = require('#support/use-rig');
const { editorFixture } = require('./editor-fixture');
const { becomes } = require('./graph-fixture');

const LIVE_TABS = ['Graph', 'Facts', 'Sessions', 'Chat'];

async function eachTabSays(panel, texts) {
  for (const [tab, text] of Object.entries(texts)) {
    await panel.show(tab);
    await panel.says(text);
  }
}

const onLiveTabs = (text) => Object.fromEntries(LIVE_TABS.map((tab) => [tab, text]));

describe("the panel's states", () => {
  // Other suites leave agents in the default storage.
  const editor = editorFixture({});

  it('lead a new user from a blank tab to a first reply', async () => {
    await editor.reset();
    const page = await editor.open([{ id: 'blank', type: 'tab', label: 'Blank' }]);
    const panel = await PanelPage.open(page);
    await panel.root.getByText('No agents yet').waitFor();
    await addNode(page, 'agent');
    await panel.says('This agent is not set up yet');
    await panel.button('Edit the agent').click();
    const dialog = await openConfig(page, 'agent-model', 'add');
    await dialog.getByLabel('Provider').selectOption('openai-compatible');
    await dialog.getByLabel('Base URL').fill(editor.rig.server.url);
    await dialog.getByLabel('Model').fill('scripted');
    await saveConfig(dialog);
    await closeDialog(page);
    await eachTabSays(panel, onLiveTabs('Click Deploy to start it.'));

    await deploy(page);
    await eachTabSays(panel, {
      Sharing: 'There is no other agent to share with.',
      Facts: 'No facts yet',
      Settings: 'There is none.',
      Sessions: 'No conversations yet',
    });
    await panel.button('Open the chat').click();
    await panel.says('Talk to the deployed agent');
    await panel.chat('Hello');
    await becomes(() => panel.bubbles(), ['Hello', 'ok']);
  });

  it('say why an agent is not running or its memory cannot be read, and follow the selection', async () => {
    writeFileSync(join(editor.nodeRed.userDir, 'notes.txt'), 'Not a database.');
    await editor.reset({
      nodes: [
        agent('off', { d: true, x: 300, y: 400 }),
        agent('broken', { context: 'some', x: 300, y: 480 }),
        agent('unreadable', { memory: 'in-notes' }),
        memory({ id: 'in-notes', storage: 'notes' }),
        { id: 'notes', type: 'agent-storage', file: 'notes.txt' },
        { id: 'spare', type: 'subflow', name: 'Spare', in: [], out: [] },
        agent('unused', { z: 'spare' }),
      ],
    });
    const panel = await editor.panel('Facts');
    await selectNode(panel.page, 'off');
    await panel.says('The agent or its flow is disabled.');
    await selectNode(panel.page, 'broken');
    await panel.says('This agent cannot start');
    await panel.says('lastn');
    await panel.agentPicker.selectOption('unused');
    await panel.says('It is in a subflow that no flow uses.');
    await panel.agentPicker.selectOption('unreadable');
    await panel.says('This could not be loaded');
    await panel.says('notes.txt');
  });

  it('offer another try when Node-RED cannot be reached, and keep a message that got no reply', async () => {
    await editor.reset();
    await editor.rig.say('Hello', { sessionId: 'hall' });
    const panel = await editor.panel('Chat');
    editor.rig.server.script(() => ({ status: 400, error: 'No such model' }));
    await panel.chat('Are you there?');
    await panel.says('No such model');
    await becomes(() => panel.field('Message').inputValue(), 'Are you there?');
    await becomes(() => panel.content.getByRole('alert').count(), 1);

    await intercept(panel.page, '**/agent-memory/agents/**', (route) => route.abort());
    try {
      await panel.show('Sessions');
      await panel.says('Node-RED cannot be reached.');
    } finally {
      await panel.page.unrouteAll();
    }
    await panel.button('Try again').click();
    await panel.row('hall').waitFor();
  });
});

describe('the panel behind adminAuth', () => {
  const editor = editorFixture({ settings: SECURED_SETTINGS });

  before(async () => {
    const { rig } = editor;
    const peers = [agent('peer'), agent('third')];
    const memoryShares = [{ peerCanvasNodeId: 'peer', permission: 'read' }];
    await editor.reset({
      agent: { tools: ['lamp'], memoryShares },
      nodes: [...peers, tool('lamp', { approval: true })],
    });
    await rig.act('facts.set', { key: 'pet', value: 'cat' }, { sessionId: 'hall' });
    await rig.act('graph.merge', { entities: [{ name: 'Lamp' }] });
    rig.server.script(callsTools({ name: 'lamp', input: {} }));
    await rig.say('Lamp on', { sessionId: 'hall' });
  });

  it('tells a user with only read which permission is missing', async () => {
    const panel = await editor.panel('Graph', loginOf('reader'));
    await eachTabSays(panel, onLiveTabs('Log in as a user with the permission agent-memory.view.'));
  });

  it('shows everything to agent-memory.view, and offers no change', async () => {
    const panel = await editor.panel('Graph', loginOf('viewer'));
    const changing = /^(Add|Edit|Delete|Forget|Approve|Refuse|Continue|Share|Stop|Undo)/;
    async function offersNoChange(text) {
      await panel.says(text);
      assert.deepEqual(await panel.content.getByRole('button', { name: changing, disabled: false }).all(), []);
    }
    await offersNoChange('1 entity');
    await panel.root.getByText('Changes need the permission agent-memory.write.').waitFor();
    await panel.show('Facts');
    await panel.row('hall').click();
    await offersNoChange('cat');
    await panel.show('Sessions');
    await offersNoChange('lamp needs approval');
    await panel.show('Sharing');
    await offersNoChange('You may not change the flows.');
    await eachTabSays(panel, { Chat: 'You may not chat with agents', Settings: 'There is none.' });
    assert.equal(await panel.field('Scope').isDisabled(), true);
  });

  it('names the permission that a new variable in a storage needs', async () => {
    const { page } = await editor.panel('Facts', loginOf('keeper'));
    await openDialog(page, 'agent');
    await openConfig(page, 'agent-memory', 'edit');
    const dialog = await openConfig(page, 'agent-storage', 'edit');
    await dialog.getByLabel('Engine').selectOption('postgres');
    await dialog.getByLabel('URL').fill('${HOME}');
    await dialog.getByRole('button', { name: 'Test connection' }).click();
    await dialog.getByRole('status').getByText('the permission flows.write').waitFor();
  });

  it('tells a sign-in that has ended from a missing permission', async () => {
    const panel = await editor.panel('Facts', loginOf('keeper'));
    await panel.row('hall').waitFor();
    await panel.page.evaluate('RED.settings.set("auth-tokens", { access_token: "expired" })');
    await panel.row('hall').click();
    await panel.says('Your sign-in has ended.');
  });
});
