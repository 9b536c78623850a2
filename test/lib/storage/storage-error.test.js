const assert = require('node:assert/strict');
const { StorageClient } = require('#lib/worker/storage-client');
const { freshStorageConfig } = require('#harness/storage');

describe('a fault of our own in the storage thread', () => {
  it('is an internal error, with the stack of the thread', async () => {
    const client = StorageClient.acquire(await freshStorageConfig());
    const error = await client.call('provisionStore', { kind: 'facts' }).catch((thrown) => thrown);
    await client.release();
    assert.equal(error.code, 'internal-error');
    assert.match(error.message, /^This is a fault in [\w-]+: Cannot read properties of undefined/);
    assert.match(error.stack, /^TypeError[^]*store-name\./);
  });
});
