const assert = require('node:assert/strict');
const { closeDialog, deploy, exportedNode, openDialog } = require('#harness/browser');
const actions = require('#harness/editor-actions');
const { agent, memory, model } = require('#harness/http-flows');
const { editorFixture, laidOut } = require('./editor-fixture');

const { addToList, openConfig, problemsOf, saveConfig, setTypedInput, showDialogTab, unfold } = actions;
const z = 'home';
const UNUSED_URL = 'http://127.0.0.1:9/v1';

function flows(...nodes) {
  return laidOut([{ id: z, type: 'tab', label: 'Home' }, model(UNUSED_URL), memory(), ...nodes]);
}

function tool(properties) {
  return { id: 'lamp', type: 'agent-tool', z, name: 'Lamp', ...properties };
}

function assertHas(node, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, node[key]])), expected);
}

async function reopenAndSave(page, id) {
  await openDialog(page, id);
  await closeDialog(page);
  return exportedNode(page, id);
}

describe('node dialogs', () => {
  const editor = editorFixture({});

  it('open a hand-written flow with its defaults, flag nothing, and have every text translated', async () => {
    const page = await editor.open(
      flows(
        agent('agent', { z }),
        { id: 'action', type: 'agent-memory-action', z, agent: 'agent' },
        { id: 'lamp', type: 'agent-tool', z },
        { id: 'result', type: 'agent-tool-result', z },
        { id: 'storage', type: 'agent-storage' },
      ),
    );
    for (const id of ['agent', 'action', 'lamp', 'result', 'model', 'memory', 'storage']) {
      assert.deepEqual(await problemsOf(page, id), [], id);
    }
    assert.equal(await page.evaluate('RED.nodes.dirty()'), false);
    for (const id of ['agent', 'action', 'lamp', 'result']) {
      await openDialog(page, id);
      assert.doesNotMatch(
        await page.textContent('.agent-dialog'),
        /\b(label|hint|option|unit|tab|picker|fold|button|action)\.\w/,
      );
      await closeDialog(page);
    }
    assertHas(await exportedNode(page, 'agent'), {
      configVersion: 2,
      systemInstruction: '',
      systemInstructionType: 'str',
      userMessage: 'payload',
      userMessageType: 'msg',
      output: 'payload',
      sessionIdType: 'auto',
      userId: 'userId',
      userName: 'userName',
      whenBusy: 'queue',
      context: 'lastn',
      contextSize: '20',
      maxIterations: '10',
      timeout: '120',
      memoryTools: 'write',
      persistentMemoryEnabled: false,
      graphScope: 'auto',
      learn: true,
      learnFromReplies: false,
      exclusiveRelations: 'works_at, lives_in, located_in',
      backgroundModel: '',
      memoryShares: [],
      memoryBudget: '4000',
      tools: [],
      subAgents: [],
      reviewTimeout: '86400',
      outputSchema: '',
      outputs: 1,
    });
    assertHas(await exportedNode(page, 'action'), { configVersion: 2, agent: 'agent', action: '', learn: false });
    assertHas(await exportedNode(page, 'lamp'), { configVersion: 2, timeout: '30', approval: false });
    assertHas(await exportedNode(page, 'result'), { configVersion: 2 });
    await deploy(page);
  });

  it('lose nothing by being opened and closed', async () => {
    const schema = { type: 'object', properties: { level: { type: 'integer', minimum: 0 } } };
    const settings = {
      systemInstruction: 'Be brief.\n\n<b>"Never"</b> guess.',
      userMessage: 'payload.text & "!"',
      userMessageType: 'jsonata',
      output: 'payload.content',
      sessionId: 'room',
      sessionIdType: 'flow',
      userId: 'USER',
      userIdType: 'env',
      userName: 'Ada',
      userNameType: 'str',
      context: '${CONTEXT}',
      contextSize: 4,
      timeout: '${TIMEOUT}',
      learn: false,
      tracePrompts: '${TRACE}',
      exclusiveRelations: '',
      backgroundModel: 'model',
      memoryShares: [{ peerCanvasNodeId: 'helper', permission: 'read', allowAnonymous: true }],
      tools: ['lamp'],
      subAgents: ['helper'],
      description: 'Two\nlines',
      agentId: 'butler',
    };
    const parameters = JSON.stringify({ ...schema, additionalProperties: false });
    const page = await editor.open(
      flows(
        agent('agent', { z, ...settings, outputSchema: schema }),
        agent('helper', { z, systemInstruction: 'prompt', systemInstructionType: 'global' }),
        tool({ parameters }),
      ),
    );
    assertHas(await reopenAndSave(page, 'agent'), { ...settings, outputSchema: JSON.stringify(schema) });
    assertHas(await reopenAndSave(page, 'helper'), { systemInstruction: 'prompt', systemInstructionType: 'global' });
    assertHas(await reopenAndSave(page, 'lamp'), { parameters });
    await deploy(page);
    await reopenAndSave(page, 'agent');
    assert.equal(await page.evaluate('RED.nodes.dirty()'), false);
  });

  it('read a value with no type, and a type with no value, as the runtime does', async () => {
    const page = await editor.open(flows(agent('agent', { z, sessionId: 'hall', userIdType: 'str', learn: '' })));
    const expected = { sessionId: 'hall', sessionIdType: 'str', userId: '', userIdType: 'str', learn: true };
    assertHas(await reopenAndSave(page, 'agent'), expected);
  });

  it('save what is typed and picked for an agent', async () => {
    const page = await editor.open(flows(agent('agent', { z }), agent('helper', { z }), tool()));
    await openDialog(page, 'agent');
    await page.locator('[data-part="instruction-text"]').fill('One\nTwo');
    await showDialogTab(page, 'Session');
    await setTypedInput(page, '#node-input-sessionId', 'msg', 'payload.chatId');
    await showDialogTab(page, 'Memory');
    await page.getByLabel('Persistent memory (graph)').check();
    assert.match(await page.innerText('[data-part="graphScope-hint"]'), /Everyone who talks to this agent shares/);
    await page.getByLabel('Graph scope').selectOption('user');
    assert.match(await page.innerText('[data-part="graphScope-hint"]'), /only in their own turns/);
    await showDialogTab(page, 'Tools');
    for (const name of ['tools', 'subAgents']) await addToList(page, name);
    await showDialogTab(page, 'Setup');
    await unfold(page);
    await setTypedInput(page, '#node-input-outputSchema', 'json', '{"type":"object"}');
    await closeDialog(page);
    assertHas(await exportedNode(page, 'agent'), {
      systemInstruction: 'One\nTwo',
      sessionId: 'payload.chatId',
      sessionIdType: 'msg',
      persistentMemoryEnabled: true,
      graphScope: 'user',
      tools: ['lamp'],
      subAgents: ['helper'],
      outputSchema: '{"type":"object"}',
    });

    await openDialog(page, 'agent');
    await setTypedInput(page, '#agent-instruction-source', 'env', 'PROMPT');
    await setTypedInput(page, '#node-input-outputSchema', 'none');
    await closeDialog(page);
    const expected = { systemInstruction: 'PROMPT', systemInstructionType: 'env', outputSchema: '' };
    assertHas(await exportedNode(page, 'agent'), expected);
  });

  it('say what is wrong, in the dialog and on the node', async () => {
    const page = await editor.open(flows(agent('agent', { z }), agent('helper', { z, subAgents: ['agent'] })));
    await openDialog(page, 'agent');
    await showDialogTab(page, 'Session');
    await page.getByLabel('Keep', { exact: true }).fill('2.5');
    await setTypedInput(page, '#node-input-sessionId', 'msg', '');
    await page.getByText('Enter a whole number, 0 or more.').waitFor();
    await showDialogTab(page, 'Tools');
    await addToList(page, 'subAgents');
    assert.deepEqual(await page.locator('.agent-dialog-tab-invalid').allInnerTexts(), ['Session', 'Tools']);
    await closeDialog(page);
    assert.deepEqual(await problemsOf(page, 'agent'), [
      'Session id: Enter a value.',
      'Keep: Enter a whole number, 0 or more.',
      'Sub-agents: These agents call each other in a circle. Remove one of them.',
    ]);
  });

  it('ask a compatible model for its address, and let a temperature of 0 be cleared', async () => {
    const openAi = { id: 'model', type: 'agent-model', model: 'm', temperature: 0, extraBody: { top_p: 1 } };
    const page = await editor.open(flows(agent('agent', { z })).map((node) => (node.id === 'model' ? openAi : node)));
    await openDialog(page, 'agent');
    const dialog = await openConfig(page, 'agent-model', 'edit');
    await dialog.getByLabel('Provider').selectOption('openai-compatible');
    await dialog.getByText("Enter the server's address.").waitFor();
    await dialog.getByLabel('Base URL').pressSequentially('olla');
    await page.getByText('Ollama: http://localhost:11434/v1').click();
    await dialog.getByLabel('Temperature').fill('');
    await saveConfig(dialog);
    assertHas(await exportedNode(page, 'model'), {
      configVersion: 2,
      baseUrl: 'http://localhost:11434/v1',
      temperature: '',
      maxPromptChars: '400000',
      extraBody: '{"top_p":1}',
    });
  });

  it("edit a tool's parameters as a list, keeping the keywords that the list does not show", async () => {
    const level = { type: 'integer', minimum: 0 };
    const parameters = { type: 'object', properties: { level }, additionalProperties: false };
    const page = await editor.open(flows(tool({ parameters })));
    await openDialog(page, 'lamp');
    await page.getByText('No agent has this tool yet.').waitFor();
    await page.fill('#node-input-name', 'Lámpara on');
    assert.equal(await page.innerText('[data-part="tool-name"]'), 'lampara_on');
    await page.click('.agent-dialog .red-ui-editableList-addButton');
    const row = page.locator('[data-part="list"] > li').last();
    await row.getByLabel('Name').fill('level');
    await page.getByText('Two parameters have the same name.').waitFor();
    await row.getByLabel('Name').fill('room');
    await row.getByLabel('Type').selectOption('choice');
    await row.getByLabel('Choices').fill('hall, kitchen,');
    await row.getByLabel('Description').fill('Which room');
    await showDialogTab(page, 'JSON Schema');
    await page.locator('#agent-tool-schema-editor').getByText('minimum').waitFor();
    await closeDialog(page);
    assert.deepEqual(JSON.parse((await exportedNode(page, 'lamp')).parameters), {
      type: 'object',
      properties: { level, room: { type: 'string', enum: ['hall', 'kitchen'], description: 'Which room' } },
      additionalProperties: false,
      required: ['room'],
    });
  });

  it('keep a broken schema as it was typed, and flag it', async () => {
    const page = await editor.open(flows(tool()));
    await openDialog(page, 'lamp');
    await showDialogTab(page, 'JSON Schema');
    await page.click('#agent-tool-schema-editor');
    await page.keyboard.type('12 oops');
    await showDialogTab(page, 'Parameters');
    await page.getByText('This schema cannot be shown as a list.').waitFor();
    await closeDialog(page);
    assertHas(await exportedNode(page, 'lamp'), { parameters: '12 oops' });
    assert.deepEqual(await problemsOf(page, 'lamp'), ['Parameters: The schema is not a valid JSON object.']);
  });

  it("let an action node change its agent, and show an agent's name as text", async () => {
    const name = '<img src=x onerror="throw 1">';
    const action = { id: 'action', type: 'agent-memory-action', z, agent: 'agent' };
    const page = await editor.open(flows(agent('agent', { z }), agent('other', { z, name }), action));
    await openDialog(page, 'action');
    await page.selectOption('#node-input-agent', { label: name });
    await page.selectOption('#node-input-action', 'facts.set');
    assert.equal(await page.innerText('[data-part="takes"]'), '{ key, value, kind?, forGroup? }');
    assert.equal(await page.isVisible('#node-input-learn'), false);
    await closeDialog(page);
    assertHas(await exportedNode(page, 'action'), { agent: 'other', action: 'facts.set' });
    await actions.undo(page);
    assertHas(await exportedNode(page, 'action'), { agent: 'agent' });
  });
});
