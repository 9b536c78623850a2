const assert = require('node:assert/strict');
const { closeDialog, deploy, exportedNode, openDialog, selectNode } = require('#harness/browser');
const actions = require('#harness/editor-actions');
const { agent, memory, model } = require('#harness/http-flows');
const { editorFixture, laidOut } = require('./editor-fixture');
const { becomes } = require('./graph-fixture');

const { addToList, exportedNodes, openConfig, problemsOf, saveConfig, setTypedInput, showDialogTab, undo } = actions;
const z = 'home';

const flows = (...nodes) => laidOut([{ id: z, type: 'tab', label: 'Home' }, model('http://127.0.0.1:9/v1'), ...nodes]);
const openFolds = (page) => page.locator('.agent-dialog-fold[open] > summary').allTextContents();

/** By the button, by its key, and by a click beside the dialog. */
async function assertDoneRefused(page, button, reason) {
  await page.click(button, { force: true });
  await page.keyboard.press('ControlOrMeta+Enter');
  await page.locator('#red-ui-editor-shade').dispatchEvent('click');
  await page.locator('.red-ui-notification').getByText(reason).waitFor();
  await page.evaluate('$(".red-ui-notification").trigger("click").length');
  assert.equal(await page.locator(button).isVisible(), true);
}

describe('the dialogs, with a newcomer at them,', () => {
  const editor = editorFixture({});

  it('need only a model for a new agent, and fold away what is at its default, within reach of the keys', async () => {
    const page = await editor.open(
      flows(
        memory({ scope: 'user' }),
        memory({ id: 'other', retentionDays: 7 }),
        agent('limited', { z, tokenLimit: 5 }),
      ),
    );
    const id = await actions.addNode(page, 'agent');
    await openDialog(page, id);
    assert.deepEqual(await openFolds(page), []);
    await page.selectOption('#node-input-model', 'model');
    assert.equal(await page.locator('.agent-dialog .input-error').count(), 0);
    await closeDialog(page);
    const saved = await exportedNode(page, id);
    assert.deepEqual(await problemsOf(page, id), []);
    assert.deepEqual([saved.attachments, saved.groupId, saved.groupIdType], ['attachments', '', 'msg']);
    const { name, scope } = await exportedNode(page, saved.memory);
    assert.deepEqual([name, scope], ['Default memory', 'session']);
    await undo(page);
    assert.equal(await exportedNode(page, saved.memory), undefined);

    await openDialog(page, 'limited');
    assert.deepEqual(await openFolds(page), ['Limits']);
    await page.locator('#node-input-name').focus();
    for (const key of ['Tab', 'ArrowLeft', 'Tab', 'Enter']) await page.keyboard.press(key);
    assert.deepEqual(await openFolds(page), []);
  });

  it('switch groups on and off, say what they need, and add an MCP server', async () => {
    const page = await editor.open(flows(memory(), memory({ id: 'private', scope: 'user' }), agent('agent', { z })));
    await openDialog(page, 'agent');
    await showDialogTab(page, 'Session');
    await page.locator('.agent-dialog').getByText('Group chats').click();
    await setTypedInput(page, '#node-input-groupId', 'msg');
    await page.getByText('Groups need a memory with User scope').waitFor();
    await showDialogTab(page, 'Setup');
    await page.selectOption('#node-input-memory', 'private');
    await showDialogTab(page, 'Tools');
    await addToList(page, 'mcpServers');
    const dialog = actions.configDialog(page, 'agent-mcp');
    await dialog.locator('#node-config-input-url').fill('http://127.0.0.1:9/mcp');
    await saveConfig(dialog);
    await page.locator('[data-part="mcpServers"] button[title="Edit this server"]:enabled').waitFor();
    await closeDialog(page);
    const [server] = await exportedNodes(page, 'agent-mcp');
    const { groupId, groupIdType, mcpServers, outputs } = await exportedNode(page, 'agent');
    assert.deepEqual([groupId, groupIdType, mcpServers, outputs], ['groupId', 'msg', [server.id], 2]);
    assert.deepEqual(await problemsOf(page, 'agent'), []);
    assert.equal(await page.evaluate(`RED.nodes.node("${server.id}").users.length`), 1);

    await openDialog(page, 'agent');
    await showDialogTab(page, 'Session');
    await setTypedInput(page, '#node-input-groupId', 'off');
    await closeDialog(page);
    const saved = await exportedNode(page, 'agent');
    assert.deepEqual([saved.groupId, saved.groupIdType], ['', 'msg']);
  });

  it('say that the graph stays with another memory, offer to start afresh, and drop no typed store name', async () => {
    await editor.reset({
      nodes: [memory({ id: 'private', storage: 'storage', scope: 'user', facts: 'f2', events: 'e2' })],
    });
    await editor.rig.act('graph.merge', { entities: [{ name: 'Telescope' }] });
    const page = await editor.load();
    await openDialog(page, 'agent');
    await page.selectOption('#node-input-memory', 'private');
    await page.getByText('every user will read what it has learnt').waitFor();
    await page.getByRole('button', { name: 'Start afresh' }).click();
    await page.getByText('It starts afresh').waitFor();

    const dialog = await openConfig(page, 'agent-memory', 'edit');
    await dialog.locator('[data-part="facts-add"]').click();
    await dialog.locator('[data-part="facts-name"]').fill('family');
    await assertDoneRefused(page, '#node-config-dialog-ok', 'The new Facts store is not created yet.');
    await dialog.locator('[data-part="facts-create"]').click();
    await saveConfig(dialog);
    await closeDialog(page);
    assert.equal((await exportedNode(page, 'private')).facts, 'family');
    await deploy(page);
    await becomes(async () => (await editor.rig.post('/memory', { action: 'graph.get' })).payload?.entities, []);
  });

  it('offer to keep the memory of an agent that moves into a subflow', async () => {
    await editor.reset();
    await editor.rig.say('I keep bees.');
    const page = await editor.load();
    const convert = async () => {
      await selectNode(page, 'agent');
      await page.evaluate('RED.actions.invoke("core:convert-to-subflow")');
      await page.getByText('would start with an empty memory').waitFor();
    };
    await convert();
    await undo(page);
    await page.getByText('would start with an empty memory').waitFor({ state: 'detached' });
    await convert();
    await page.getByRole('button', { name: 'Keep its memory' }).click();
    assert.equal((await exportedNode(page, 'agent')).agentId, 'agent');
  });

  it('refuse parameters that cannot be saved, lose no edit, and mark a wrong schema', async () => {
    const parameters = { type: 'object', properties: { room: { type: 'string' } } };
    const lamp = { id: 'lamp', type: 'agent-tool', z, name: 'Lamp', parameters };
    const empty = { ...lamp, id: 'empty', parameters: { properties: { room: { enum: [] } } } };
    const page = await editor.open(
      flows(memory(), lamp, empty, agent('agent', { z, outputSchema: '{"type":"text"}' })),
    );
    assert.match((await problemsOf(page, 'agent'))[0], /^Output schema: Each "type" must be string/);
    assert.match((await problemsOf(page, 'empty'))[0], /at least one choice/);

    await openDialog(page, 'lamp');
    await addToList(page, 'list');
    const row = page.locator('[data-part="list"] > li').last();
    await row.getByLabel('Name').pressSequentially('room');
    await row.getByLabel('Description').fill('Typed later');
    await assertDoneRefused(page, '#node-dialog-ok', 'Two parameters have the same name.');
    await showDialogTab(page, 'JSON Schema');
    await showDialogTab(page, 'Parameters');
    await row.getByLabel('Name').fill('floor');
    await row.getByLabel('Type').selectOption('choice');
    await assertDoneRefused(page, '#node-dialog-ok', 'has no choices');
    await row.getByLabel('Choices').fill('up, down');
    await closeDialog(page);
    assert.deepEqual(JSON.parse((await exportedNode(page, 'lamp')).parameters).properties, {
      room: { type: 'string' },
      floor: { type: 'string', enum: ['up', 'down'], description: 'Typed later' },
    });
  });
});
