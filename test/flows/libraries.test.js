const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { scratchFolder } = require('#harness/storage');
const { useRig } = require('#support/use-rig');
const { dependencies } = require('../../package.json');

/** As in the table of docs/architecture.md. Node-RED loads `raw-body` itself. */
const WITH_THE_NODES = [
  'birpc',
  'lru-cache',
  'uuid',
  'ajv',
  'ajv-formats',
  'kysely',
  'porter2',
  'stopword',
  'jsonrepair',
  'raw-body',
];
const WITH_A_CALL = ['undici', '@ai-sdk/openai-compatible', 'zod'];
const DRIVERS = { sqlite: 'better-sqlite3', postgres: 'pg' };

describe('the libraries in a fresh process', () => {
  const file = join(scratchFolder(), 'packages.txt');
  const preload = `--require ${JSON.stringify(require.resolve('./list-packages'))}`;
  let rig;
  useRig((started) => (rig = started), { env: { NODE_OPTIONS: preload, AGENT_TEST_PACKAGES_FILE: file } });

  function assertLoaded(expected) {
    const loaded = readFileSync(file, 'utf8').split('\n');
    assert.deepEqual(
      Object.keys(dependencies)
        .filter((name) => loaded.includes(name))
        .sort(),
      expected.toSorted(),
    );
  }

  it('are only those that a plain turn needs', async () => {
    assertLoaded(WITH_THE_NODES);
    await rig.reset();
    await rig.say('Hello.');
    assertLoaded([...WITH_THE_NODES, DRIVERS[rig.storage.engine], 'chrono-node', ...WITH_A_CALL]);
  });
});
