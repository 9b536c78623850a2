const assert = require('node:assert/strict');
const { chatGptConversation } = require('#support/import-files');
const { editorFixture } = require('./editor-fixture');

describe('importing in the panel', () => {
  const editor = editorFixture();

  async function choose(panel, name, text) {
    const [chooser] = await Promise.all([
      panel.page.waitForEvent('filechooser'),
      panel.button('Choose a file…').click(),
    ]);
    await chooser.setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
  }
  const rowsOf = async (panel) =>
    (await panel.content.locator('.am-import-counts tr').allInnerTexts()).map((row) => row.split('\t'));

  it('asks whose the conversations are, shows what it will take, and then what it took', async () => {
    await editor.reset({ memory: { scope: 'user' } });
    const panel = await editor.panel('Settings');
    const messages = [
      ['system', ''],
      ['user', 'I like parrots.'],
      ['assistant', 'They are clever.'],
    ];
    const file = JSON.stringify([chatGptConversation('c', messages)]);
    const found = () => editor.rig.act('recall', 'parrots', { userId: 'ann' });

    await choose(panel, 'conversations.json', file);
    await panel.says('Give a user id.');
    await panel.field('For user').fill('ann');
    await panel.button('Check again').click();
    await panel.says('Nothing is stored yet.');
    assert.deepEqual(await rowsOf(panel), [
      ['ChatGPT', 'In the file'],
      ['Messages', '2'],
    ]);
    await panel.says('its recall is off');
    await panel.content.getByText('It is a system message').click();
    await panel.says('[0].mapping.c-0');
    assert.deepEqual(await found(), []);

    await panel.button('Import').click();
    await panel.says('Imported.');
    assert.deepEqual((await rowsOf(panel))[1], ['Messages', '2', '0']);
    assert.equal((await found())[0].text, 'I like parrots.');

    await choose(panel, 'conversations.json', file);
    await panel.button('Import').click();
    await panel.says('Imported.');
    assert.deepEqual((await rowsOf(panel))[1], ['Messages', '0', '2']);
  });

  it("shows a file's words as text, and offers no import of nothing", async () => {
    await editor.reset();
    const panel = await editor.panel('Settings');
    await choose(panel, '<i>.csv', 'source,type,target,validTo\nA,b,C,<b>soon</b>');
    await panel.says('Nothing in this file can be imported.');
    await panel.says('<b>soon</b>');
    assert.equal(await panel.button('Import').isDisabled(), true);
    await panel.button('Cancel').click();
    await panel.content.getByText('<i>.csv').waitFor({ state: 'detached' });
  });
});
