const assert = require('node:assert/strict');
const { deploy, exportedNode } = require('#harness/browser');
const { configDialog, problemsOf, saveConfig } = require('#harness/editor-actions');
const { everything, mcpNode, referenceProgram, scripted, useMcpServers } = require('#support/mcp-servers');
const { editorFixture } = require('./editor-fixture');

const TOKEN = 'a-long-enough-token';

describe("an MCP server's dialog", () => {
  const editor = editorFixture({ settings: { agentMemory: { allowStdio: true } } });
  const serve = useMcpServers();

  async function load(properties) {
    await editor.reset({ agent: { mcpServers: ['mcp'] }, nodes: [mcpNode('mcp', { name: 'Tools', ...properties })] });
    return editor.load();
  }
  async function edit(page) {
    await page.evaluate('RED.editor.editConfig("", "agent-mcp", "mcp")');
    const dialog = configDialog(page, 'agent-mcp');
    await dialog.locator('#node-config-dialog-ok').click({ trial: true });
    return dialog;
  }
  const list = (dialog) => dialog.getByRole('button', { name: 'List tools' }).click();

  it("lists the server's tools to tick before Deploy, and keeps the token with its address", async () => {
    const own = await serve(everything, { token: TOKEN });
    const other = await serve(scripted({ '<b>bold</b>': { description: '<img src=x onerror="throw 1">' } }));
    const page = await load({ url: '', tools: ['echo'] });
    assert.match((await problemsOf(page, 'mcp')).join(), /URL/);
    let dialog = await edit(page);
    assert.equal(await dialog.getByLabel('Command').isVisible(), false);
    await dialog.getByLabel('URL').fill(own.url);
    await list(dialog);
    await dialog.getByText('It refused the token').waitFor();
    await dialog.getByLabel('Token').fill(TOKEN);
    await list(dialog);
    await dialog.getByRole('checkbox', { name: 'get-sum' }).check();
    await dialog.getByText(/^2 of \d+ are offered/).waitFor();
    await saveConfig(dialog);
    assert.equal((await exportedNode(page, 'mcp')).tools, 'echo, get-sum');
    await deploy(page);
    await editor.rig.say('Hello');
    assert.deepEqual(editor.rig.prompt.tools.slice(-2), ['echo', 'get-sum']);

    dialog = await edit(await editor.load());
    await dialog.getByLabel('URL').fill(other.url);
    await dialog.getByText('The stored token is for another address').waitFor();
    await list(dialog);
    await dialog.getByText('The stored token was not sent').waitFor();
    await saveConfig(dialog);
    await deploy(page);
    assert.match((await editor.rig.say('Hello')).agent.warnings.join(), /not running/);

    dialog = await edit(page);
    await dialog.getByLabel('Token').fill('');
    await list(dialog);
    await dialog.getByRole('checkbox', { name: '<b>bold</b>' }).waitFor();
    await dialog.getByRole('checkbox', { name: 'echo not on the server' }).waitFor();
    assert.deepEqual(other.heard.filter(Boolean), []);
  });

  it("keeps a program's environment as a credential", async () => {
    const page = await load({ url: '' });
    let dialog = await edit(page);
    await dialog.getByLabel('Reached').selectOption('stdio');
    await dialog.getByLabel('Command').fill(process.execPath);
    await dialog.getByLabel('Arguments').fill(`"${referenceProgram('everything')}"`);
    await dialog.getByLabel('Environment').fill('ONE: 1');
    await dialog.getByText('Each line must be NAME=value.').waitFor();
    await dialog.getByLabel('Environment').fill('ONE=1\nTWO=swordfish');
    await saveConfig(dialog);
    await deploy(page);

    dialog = await edit(await editor.load());
    await dialog.getByPlaceholder('Stored. Type here to replace it.').waitFor();
    await dialog.getByLabel('Timeout').fill('40');
    await saveConfig(dialog);
    await deploy(page);
    editor.rig.server.script(({ last }) =>
      last.role === 'tool' ? last.text : { toolCalls: [{ name: 'get-env', input: {} }] },
    );
    assert.equal(JSON.parse((await editor.rig.say('Go')).payload).TWO, 'swordfish');
    assert.doesNotMatch(JSON.stringify(await exportedNode(page, 'mcp')), /swordfish/);
  });
});
