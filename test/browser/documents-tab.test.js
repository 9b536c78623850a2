const assert = require('node:assert/strict');
const { pdfOf } = require('#harness/document-files');
const { editorFixture } = require('./editor-fixture');
const { becomes } = require('./graph-fixture');

const MARKUP = '<img src=x onerror="throw 1">';

describe('the Documents tab', () => {
  const editor = editorFixture();
  const names = async (ids) => (await editor.rig.act('documents.list', {}, ids)).map(({ name }) => name);

  async function drop({ page, content }, name, text) {
    const dataTransfer = await page.evaluateHandle(
      ([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [name, text],
    );
    for (const type of ['dragenter', 'drop'])
      await content.locator('.am-documents').dispatchEvent(type, { dataTransfer });
  }

  it('takes files, tells what became of each, searches, shows passages as text and deletes', async () => {
    await editor.reset({ memory: { scope: 'user' } });
    const panel = await editor.panel('Documents');
    await panel.says('No documents yet');
    const pdf = (name, pages) => ({ name, mimeType: 'application/pdf', buffer: pdfOf(pages) });
    const manual = pdf('pump.pdf', [['Welcome.'], [`Change the filter ${MARKUP} monthly.`]]);
    // Larger than Node-RED's own limit on a request.
    manual.buffer = Buffer.concat([manual.buffer, Buffer.alloc(6 * 2 ** 20, '\n')]);
    await panel.content.locator('input[type=file]').setInputFiles([manual, pdf('scan.pdf', [[]])]);
    await panel.says('Added: 2 passages');
    await panel.says('as is usual for a scan');

    await panel.field('Who new files are for').selectOption('userId');
    await drop(panel, 'early.txt', 'Nobody is named yet.');
    await panel.field('User id').fill('ann');
    await drop(panel, 'diary.txt', 'My own filter.');
    await panel.says('User ann · 1 passage');
    assert.deepEqual([await names(), await names({ userId: 'ann' })], [['pump.pdf'], ['diary.txt']]);

    await panel.field('Search documents').fill('monthly');
    await panel.row('pump.pdf · page 2').click();
    await panel.button('Show earlier passages').click();
    const texts = () => panel.content.locator('.am-passage > p').allTextContents();
    await becomes(texts, ['Welcome.', `Change the filter ${MARKUP} monthly.`]);
    await panel.button('Delete pump.pdf').click();
    await panel.answer('Delete');
    await panel.says('Nothing matches');
    assert.deepEqual(await names(), []);
  });

  it('has a route that refuses a file over the limit, and a form', async () => {
    await editor.reset();
    const post = async (type, body) => {
      const url = `${editor.nodeRed.adminUrl}/agent-memory/agents/agent/documents?name=a.txt`;
      const response = await fetch(url, { method: 'POST', headers: { 'content-type': type }, body });
      return `${response.status} ${(await response.json()).error?.message}`;
    };
    assert.match(await post('text/plain', Buffer.alloc(26 * 2 ** 20, 'a')), /^413 .*the limit is 25 MB/);
    assert.match(await post('application/x-www-form-urlencoded', 'a=b'), /^415 Send the file itself/);
  });
});
