const assert = require('node:assert/strict');
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const { scratchFolder } = require('#harness/storage');
const { driveExample, withLoggedDebug } = require('#support/drive-example');
const { readExample, withModelUrl } = require('#support/examples');
const { referenceProgram } = require('#support/mcp-servers');
const { call } = require('#support/tool-helpers');
const { callsTools, useRig } = require('#support/use-rig');

describe('the example of tools from an MCP server', () => {
  let rig;
  useRig((started) => (rig = started), { settings: { agentMemory: { allowStdio: true } } });

  it('writes a file once that is approved, and reads it without asking', async () => {
    const folder = scratchFolder();
    const path = join(folder, 'shopping.txt');
    // The installed copy of the server, in place of the one that npx would download.
    const installed = { command: process.execPath, args: [referenceProgram('filesystem'), folder] };
    const flows = withModelUrl(readExample('17 - Tools from an MCP server'), rig.server.url);
    await rig.nodeRed.deploy(flows.map((node) => (node.type === 'agent-mcp' ? { ...node, ...installed } : withLoggedDebug(node))));
    const { click } = driveExample(rig.nodeRed);

    rig.server.script(callsTools(call('write_file', { path, content: 'Buy oat milk' })));
    assert.equal((await click('mcp-write', 'mcp-review')).tool, 'write_file');
    assert.deepEqual(rig.prompt.tools, ['list_directory', 'read_text_file', 'write_file']);
    assert.equal(existsSync(path), false);
    assert.match(await click('mcp-approve', 'mcp-reply'), /Successfully wrote/);
    rig.server.script(callsTools(call('read_text_file', { path })));
    assert.equal(await click('mcp-read', 'mcp-reply'), 'Buy oat milk');
  });
});
