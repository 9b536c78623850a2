const assert = require('node:assert/strict');
const { freePort } = require('#harness/free-port');
const { model } = require('#harness/http-flows');
const { editorFixture } = require('./editor-fixture');
const { becomes } = require('./graph-fixture');

const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

describe('the panel with files and an embedding model', () => {
  const editor = editorFixture();
  let panel;

  before(async () => {
    const embedder = model(`http://127.0.0.1:${await freePort()}/v1`, { id: 'embedder', model: 'minilm' });
    await editor.reset({ memory: { embeddingModel: 'embedder' }, nodes: [embedder] });
    const manual = {
      name: 'pump.md',
      content: '# Priming\nFill the pump with water.',
      url: 'https://example.com/pump',
    };
    await editor.rig.act('documents.add', manual);
    panel = await editor.panel('Chat');
  });

  it('sends attachments, and keeps those that were refused', async () => {
    const chooser = panel.content.locator('input[type=file]');
    await chooser.setInputFiles([file('menu.txt', 'Leek soup'), file('old.txt', 'Stale bread')]);
    await panel.button('Remove old.txt').click();
    await panel.button('Send').click();
    await becomes(async () => (await panel.bubbles()).at(-1), 'ok');
    assert.deepEqual(editor.rig.prompt.lastUser.match(/Leek soup|Stale bread/g), ['Leek soup']);

    await chooser.setInputFiles({ ...file('tool.bin', ''), buffer: Buffer.from([0, 1, 2, 0, 255]) });
    await panel.button('Send').click();
    await panel.content.getByRole('alert').getByText('tool.bin').waitFor();
    await panel.button('Remove tool.bin').click();
  });

  it('cites the passages that the model was given', async () => {
    await panel.chat('How do I fill the pump?');
    const link = panel.content.getByRole('list', { name: 'Sources' }).getByRole('link', { name: 'pump.md · Priming' });
    assert.equal(await link.last().getAttribute('href'), 'https://example.com/pump');
  });

  it('says how far embedding has got, and why it is paused', async () => {
    await panel.show('Settings');
    await panel.says(/Paused at 0 of \d/);
    await panel.says('port');
  });
});
