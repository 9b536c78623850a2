const assert = require('node:assert/strict');
const { openStorage } = require('#lib/storage/storage');
const { freshStorageConfig } = require('#harness/storage');

describe('announced changes', () => {
  it('are told once each, even if the database closes at once', async () => {
    const heard = [];
    const storage = await openStorage(await freshStorageConfig(), { onChange: (change) => heard.push(change) });
    const change = { agentId: 'agent', topic: 'graph' };
    storage.announce(change);
    storage.announce(change);
    const closing = storage.close();
    assert.deepEqual(heard, [change]);
    await closing;
  });
});
