const assert = require('node:assert/strict');
const { closeDialog, deploy, exportedNode, openDialog } = require('#harness/browser');
const { openConfig, saveConfig } = require('#harness/editor-actions');
const { agent, memory, model } = require('#harness/http-flows');
const { useServers } = require('#support/model-helpers');
const { editorFixture, laidOut } = require('./editor-fixture');

describe("the model's dialog", () => {
  const editor = editorFixture();
  const start = useServers();

  async function openModel(url, button, credentials) {
    const flows = laidOut([
      { id: 'home', type: 'tab', label: 'Home' },
      model(url),
      memory(),
      agent('agent', { z: 'home' }),
    ]);
    const page = await editor.open(flows, { credentials });
    await openDialog(page, 'agent');
    return { page, dialog: await openConfig(page, 'agent-model', button) };
  }

  it("lists Ollama's models, tests one before Deploy, and proposes its settings", async () => {
    const server = await start({
      models: [{ name: 'tiny', contextTokens: 4096 }, { name: '<b>bold</b>' }, { name: 'nomic-embed-text' }],
      script: ({ tools }) => (tools.length > 0 ? { toolCalls: [{ name: tools[0], input: {} }] } : '{"cold":true}'),
    });
    const { page, dialog } = await openModel(server.url, 'add');
    assert.equal(await dialog.getByLabel('Temperature').isVisible(), false);
    await dialog.getByLabel('Provider').selectOption('ollama');
    await dialog.getByLabel('Base URL').fill(`${server.origin}v1`);
    await dialog.getByLabel('Base URL').blur();
    await dialog.getByText('Put a slash after the port').waitFor();
    await dialog.getByLabel('Base URL').fill(server.origin);

    await dialog.getByLabel('Model').click();
    await page.getByText('<b>bold</b>:latest').waitFor();
    await page.getByText('nomic-embed-text:latest').click();
    assert.equal(await dialog.getByLabel('Query prefix').inputValue(), 'search_query:');
    await dialog.getByLabel('Model').fill('');
    await dialog.getByLabel('Model').pressSequentially('tin');
    await page.getByText('tiny:latest').click();

    await dialog.getByRole('button', { name: 'Test' }).click();
    await dialog.getByText('The model calls tools.').waitFor();
    await dialog.getByRole('button', { name: 'Use 4,096' }).click();
    await dialog.getByText('Context size is now 4,096 tokens.').waitFor();
    await saveConfig(dialog);
    const saved = await exportedNode(page, await page.inputValue('#node-input-model'));
    assert.deepEqual(
      [saved.model, saved.contextTokens, saved.promptCache, saved.queryPrefix],
      ['tiny:latest', '4096', true, ''],
    );
  });

  it('keeps a saved key from following the node to another server', async () => {
    const [own, other] = [await start({ apiKey: 'hunter-two' }), await start()];
    const { page, dialog } = await openModel(own.url, 'edit', { model: { apiKey: 'hunter-two' } });
    await dialog.getByLabel('Base URL').fill(other.url);
    await dialog.getByText('The saved key was for another server').waitFor();
    await dialog.getByLabel('Base URL').fill(own.url);
    await dialog.getByRole('button', { name: 'Test' }).click();
    await dialog.getByText('The key is accepted.').waitFor();

    await dialog.getByLabel('Base URL').fill(other.url);
    await saveConfig(dialog);
    await closeDialog(page);
    await deploy(page);
    assert.equal((await exportedNode(page, 'model')).promptCache, false);
    await editor.nodeRed.post('/agent-memory/agents/agent/chat', { message: 'Hi', sessionId: 's' });
    assert.equal((await other.waitFor(() => true)).headers.authorization, undefined);
  });
});
