const assert = require('node:assert/strict');
const { extracting, linksOf, teach } = require('#support/graph-helpers');
const { editorFixture } = require('./editor-fixture');
const { becomes } = require('./graph-fixture');

const ada = { userId: 'ada' };

describe('"Why did it say that?"', () => {
  const editor = editorFixture();

  it('shows what a reply and a call in its trace were given, and forgets each kind of it', async () => {
    await editor.reset({
      memory: { scope: 'user' },
      agent: { persistentMemoryEnabled: true, recallEnabled: true, contextSize: 0 },
    });
    const { rig } = editor;
    rig.server.script(extracting());
    await teach(rig, 'I like Sencha.', { ...ada, sessionId: 'earlier' });
    await rig.act('facts.set', { key: 'cup', value: '<b>large</b>' }, ada);
    await rig.act('documents.add', { name: 'tea.txt', content: 'Sencha is brewed at 70 degrees.' });
    await teach(rig, 'How is Sencha brewed?', { ...ada, sessionId: 'today' });

    const panel = await editor.panel('Sessions');
    await panel.row('today · ada').click();
    const row = (text) =>
      panel.content.locator('.am-given').filter({ has: panel.page.locator('p', { hasText: text }) });
    await panel.content.getByRole('button', { name: /^Trace/ }).click();
    await panel.content.locator('.am-step summary', { hasText: 'scripted' }).first().click();
    await row('cup: <b>large</b>').waitFor();
    await panel.content.getByRole('button', { name: /^Trace/ }).click();

    await panel.button('Why did it say that?').click();
    await row(/likes Sencha/)
      .getByText('From “I like Sencha.”')
      .waitFor();
    for (const text of ['cup:', /likes Sencha/, '70 degrees', 'user: I like Sencha']) {
      await row(text).getByRole('button', { name: 'Forget', exact: true }).click();
      await panel.answer('Forget');
      await row(text).waitFor({ state: 'detached' });
    }
    await panel.says('changed or forgotten since');
    assert.deepEqual(await rig.act('facts.list', {}, ada), []);
    assert.deepEqual(await linksOf(rig, ada), []);
    assert.deepEqual(await rig.act('documents.list'), []);
    await becomes(() => rig.act('events.list', {}, { ...ada, sessionId: 'earlier' }), []);
  });
});
