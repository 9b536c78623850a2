// Run as a process: uses up its file descriptors, has the named part start a program, and prints how that failed.
const { ChildProcess } = require('node:child_process');
const { openSync } = require('node:fs');
const { previewTools } = require('#lib/mcp/client/preview-tools');
const { readDocument } = require('#lib/memory/documents/read/read-document');

const address = { transport: 'stdio', command: process.execPath, args: ['--version'], env: {} };
const STARTS = {
  parser: () => readDocument({ name: 'a.txt', content: Buffer.from('Text') }),
  server: () => previewTools({ address, timeoutMs: 1_000 }, new AbortController().signal),
};

// Until its failure is reported, a child that never started passes a signal on to a process that is not it.
ChildProcess.prototype.kill = function () {
  if (this.pid === undefined && this.exitCode === null) process.exit(2);
};

try {
  for (;;) openSync(__filename);
} catch {
  void Promise.resolve()
    .then(STARTS[process.argv[2]])
    .catch(({ message }) => process.stdout.write(message));
}
