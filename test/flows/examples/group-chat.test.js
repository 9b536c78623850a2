const assert = require('node:assert/strict');
const { deployExample } = require('#support/drive-example');
const { isExtraction, useAgent } = require('#support/use-rig');

describe('the example of a group chat', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('listens to all, answers when addressed, and keeps private things private', async () => {
    rig.server.script((request) => (isExtraction(request) ? { json: {} } : 'Noted.'));
    const { click } = await deployExample(rig, '16 - Group chat');
    const prompt = () => JSON.stringify(rig.prompt.body);

    await click('group-dinner', 'group-heard');
    assert.deepEqual(rig.server.requests.filter((request) => !isExtraction(request)), []);
    assert.deepEqual(await click('group-secret', 'group-reply'), { chatId: 101, type: 'message', content: 'Noted.' });
    assert.doesNotMatch(prompt(), /at seven/);

    assert.equal((await click('group-ask', 'group-reply')).chatId, -100123);
    assert.match(prompt(), /Bob #\w{6}: Dinner on Friday is at seven/);
    assert.doesNotMatch(prompt(), /telescope/);

    await click('group-private', 'group-reply');
    assert.match(prompt(), /at seven/);
    assert.match(prompt(), /telescope/);
  });
});
