const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { promisify } = require('node:util');

const SCRIPT = require.resolve('#support/no-free-descriptors');

async function failureOf(part) {
  const limited = ['-c', 'ulimit -n 128 && exec "$@"', 'sh', process.execPath, SCRIPT, part];
  return (await promisify(execFile)('sh', limited, { timeout: 30_000 })).stdout;
}

describe('a process with no file descriptor left', () => {
  it('survives a parser that cannot start, and names the cause', async () => {
    assert.match(await failureOf('parser'), /"a.txt" was not read.*EMFILE/);
  });

  it("survives an MCP server's program that cannot start, and names the cause", async () => {
    assert.match(await failureOf('server'), /server cannot be used.*EMFILE/);
  });
});
