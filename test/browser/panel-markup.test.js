const assert = require('node:assert/strict');
const { canvasNode, closeDialog, openDialog } = require('#harness/browser');
const { showDialogTab } = require('#harness/editor-actions');
const { agent, tool } = require('#harness/http-flows');
const { editorFixture } = require('./editor-fixture');

/** Markup, and the syntax of the editor's translator and of ours. */
const marked = (what) => `<img src=x class=injected onerror="throw 1">${what} __n__ $t(tab.chat) {key} $&`;

describe('markup in what people and models write', () => {
  const editor = editorFixture();
  const ids = { sessionId: marked('session'), userId: marked('user'), userName: marked('speaker') };
  let panel;

  async function showsAsText(...whats) {
    for (const what of whats) await panel.says(marked(what));
  }

  async function asksAsText(button, what) {
    await panel.button(button).click();
    assert.ok((await panel.root.getByRole('alertdialog').innerText()).includes(marked(what)));
    await panel.answer('Cancel');
  }

  before(async () => {
    const { rig } = editor;
    const changes = {
      agent: {
        name: marked('agent'),
        tools: ['lamp'],
        memoryShares: ['peer', marked('gone')].map((id) => ({ peerWorkflowId: 'far', peerCanvasNodeId: id })),
      },
      memory: { name: marked('memory'), scope: 'user' },
      nodes: [
        { id: 'far', type: 'tab', label: marked('flow') },
        agent('peer', { z: 'far', name: marked('peer') }),
        tool('lamp', { name: marked('tool'), description: marked('description'), approval: true }),
      ],
    };
    await editor.reset({ ...changes, agent: { ...changes.agent, agentId: marked('left') } });
    await rig.say('Hello', ids);
    await rig.deploy({ ...changes, agent: { ...changes.agent, x: 500, y: 560 } });

    const fact = { key: marked('key'), kind: 'fact', value: marked('value') };
    rig.server.script(({ last }) =>
      last.role === 'tool' ? marked('reply') : { toolCalls: [{ name: 'memory_write', input: fact }] },
    );
    await rig.say(marked('message'), ids);
    await rig.act('facts.set', { key: 'other', kind: '<b class=injected>', value: 1 }, ids);
    rig.server.script(() => ({ status: 400, error: marked('error') }));
    await rig.send('Fail', ids);
    rig.server.script(({ tools }) => ({
      toolCalls: [{ name: tools.find((name) => !name.startsWith('memory_')), input: { room: '<b class=injected>' } }],
    }));
    await rig.say('Lamp on', ids);
    panel = await editor.panel();
    await panel.root.getByRole('button', { name: 'Open the large view' }).click();
  });

  afterEach(async () => assert.equal(await panel.page.locator('.injected').count(), 0));

  it('is text in Facts, with its tooltips and confirmations', async () => {
    await panel.show('Facts');
    await showsAsText('user', 'key', 'value');
    await panel.says('<b class=injected>');
    assert.equal(await panel.button(`Edit ${marked('key')}`).getAttribute('title'), `Edit ${marked('key')}`);
    await asksAsText(`Delete ${marked('key')}`, 'key');
    await asksAsText('Forget…', 'user');
  });

  it('is text in Sessions, traces, reviews and Chat', async () => {
    await panel.show('Sessions');
    await showsAsText('session', 'speaker', 'message', 'reply', 'key', 'error');
    await panel.says('"room": "<b class=injected>"');
    await panel.content
      .getByRole('button', { name: /^Trace/ })
      .first()
      .click();
    await panel.content.getByText('Call to memory_write').click();
    await panel.content.locator('.am-step pre').getByText('<img src=x class=injected').waitFor();

    editor.rig.server.script(() => marked('answer'));
    await panel.button('Continue in the chat').click();
    await panel.chat(marked('typed'));
    await showsAsText('typed', 'answer');
  });

  it('is text in Sharing, Settings and the list of agents', async () => {
    await panel.show('Sharing');
    await showsAsText('peer', 'flow', 'gone');
    await panel.show('Settings');
    await showsAsText('agent', 'left');
    assert.equal(await panel.field('Name').inputValue(), marked('memory'));
    await asksAsText('Delete…', 'left');
    assert.deepEqual(await panel.agentPicker.locator('option').allTextContents(), [marked('agent'), marked('peer')]);
  });

  it("is text in the agent's dialog and in its warning on the canvas", async () => {
    const { page } = panel;
    await panel.root.getByRole('button', { name: 'Back to the sidebar' }).click();
    await page.evaluate('RED.view.reveal("agent", false)');
    await canvasNode(page, 'agent').locator('.red-ui-flow-node-error').hover();
    await page.locator('.red-ui-flow-port-tooltip').waitFor();
    await openDialog(page, 'agent');
    await showDialogTab(page, 'Tools');
    await page.getByText(marked('description')).waitFor();
    assert.equal(await page.locator('.injected').count(), 0);
    await closeDialog(page, 'cancel');
  });
});
