const assert = require('node:assert/strict');
const { closeDialog, deploy, openDialog } = require('#harness/browser');
const { eventually } = require('#harness/eventually');
const { clientOf, KEY_LIST, KEYS, withEndpoint } = require('#support/use-endpoint');
const { editorFixture } = require('./editor-fixture');

describe("the endpoint's dialog", () => {
  const editor = editorFixture();
  const statusOf = (key) =>
    clientOf(editor.rig, key)
      .models.list()
      .then(
        () => 200,
        ({ status }) => status,
      );

  it('shows the addresses, makes and removes keys, and keeps them out of the flow', async () => {
    await editor.reset(withEndpoint({ endpoint: { x: 300, y: 640 } }));
    const page = await editor.load();
    const rows = page.locator('[data-part="key-list"] li');
    await openDialog(page, 'endpoint');
    await rows.nth(KEY_LIST.length - 1).waitFor();
    assert.equal(await page.textContent('[data-part="chat-address"] code'), `${editor.nodeRed.url}/ai/v1`);
    assert.match(await rows.first().textContent(), /Reaches every user's memory/);
    await rows.first().locator('.red-ui-editableList-item-remove').click();
    await eventually(async () => assert.equal(await rows.count(), 2));
    await page.locator('[data-part="key-list"] .red-ui-editableList-addButton').click();
    await rows.nth(2).getByLabel('User id').fill(' <b>cleo ');
    const key = await rows.nth(2).getByLabel('Key', { exact: true }).inputValue();
    assert.match(key, /^am-[\da-f]{48}$/);
    await closeDialog(page);

    await openDialog(page, 'endpoint');
    assert.equal(await rows.nth(2).getByLabel('User id').inputValue(), '<b>cleo');
    await closeDialog(page);
    assert.doesNotMatch(
      await page.evaluate("JSON.stringify(RED.nodes.createExportableNodeSet([RED.nodes.node('endpoint')]))"),
      /am-|key-of/,
    );
    await deploy(page);
    await eventually(async () =>
      assert.deepEqual(await Promise.all([KEYS.front, KEYS.ann, key].map(statusOf)), [401, 200, 200]),
    );

    await editor.load();
    await openDialog(page, 'endpoint');
    await page.fill('#node-input-name', 'Front door');
    await closeDialog(page);
    await deploy(page);
    await eventually(async () => assert.equal(await statusOf(key), 200));
  });
});
