const assert = require('node:assert/strict');
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const Database = require('better-sqlite3');
const { closeDialog, deploy, exportedNode, openDialog } = require('#harness/browser');
const { createStore, exportedNodes, openConfig, saveConfig } = require('#harness/editor-actions');
const { freePort } = require('#harness/free-port');
const { agent, memory, model } = require('#harness/http-flows');
const { editorFixture, laidOut } = require('./editor-fixture');

const z = 'home';

function flows(...nodes) {
  return laidOut([{ id: z, type: 'tab', label: 'Home' }, model('http://127.0.0.1:9/v1'), ...nodes]);
}

async function chosenStores(dialog) {
  await dialog.locator('[data-part="storage-loading"]').waitFor({ state: 'hidden' });
  return Promise.all(['facts', 'events'].map((kind) => dialog.locator(`#node-config-input-${kind}`).inputValue()));
}

describe('the memory and storage dialogs', () => {
  const editor = editorFixture({ settings: { httpAdminRoot: '/admin' } });

  function withDatabase(file, use) {
    const database = new Database(join(editor.nodeRed.userDir, file));
    try {
      return use(database);
    } finally {
      database.close();
    }
  }

  function columnsOf(file, table) {
    return withDatabase(file, (database) => database.pragma(`table_info(${table})`).map(({ name }) => name));
  }

  it('provision both stores with the plus buttons, in a storage that is not deployed yet', async () => {
    const page = await editor.open(flows(agent('agent', { z, memory: '' })));
    await openDialog(page, 'agent');
    const dialog = await openConfig(page, 'agent-memory', 'add');
    const storageDialog = await openConfig(page, 'agent-storage', 'add');
    await storageDialog.getByLabel('File').fill('fresh.sqlite');
    await saveConfig(storageDialog);
    await dialog
      .locator('#node-config-input-storage option:checked', { hasText: 'fresh' })
      .waitFor({ state: 'attached' });
    assert.deepEqual(await chosenStores(dialog), ['agent_facts', 'agent_events']);
    assert.equal(existsSync(join(editor.nodeRed.userDir, 'fresh.sqlite')), false);

    await createStore(dialog, 'facts', 'my facts');
    await dialog.getByText('use only the letters a to z').waitFor();
    await createStore(dialog, 'facts', ' Home_Facts ');
    await dialog.getByText('An existing store of what agents know.').waitFor();
    await createStore(dialog, 'events', 'home_events');
    await dialog.getByText('An existing store of conversations').waitFor();
    await saveConfig(dialog);
    await closeDialog(page);
    await deploy(page);

    const [saved] = await exportedNodes(page, 'agent-memory');
    assert.deepEqual([saved.facts, saved.events, saved.configVersion], ['home_facts', 'home_events', 2]);
    assert.equal((await exportedNode(page, 'agent')).memory, saved.id);
    assert.ok(columnsOf('fresh.sqlite', 'home_facts').includes('key'));
    assert.ok(columnsOf('fresh.sqlite', 'home_events').includes('method'));
  });

  it('propose names that neither the database nor an undeployed memory uses', async () => {
    const provision = { storage: {}, kind: 'events', name: 'agent_events' };
    assert.equal((await editor.nodeRed.post('/admin/agent-memory/stores/provision', provision)).status, 200);
    const page = await editor.open(flows(agent('agent', { z, memory: '' })));
    await openDialog(page, 'agent');
    for (const number of [2, 3]) {
      const dialog = await openConfig(page, 'agent-memory', 'add');
      assert.deepEqual(await chosenStores(dialog), [`agent_facts_${number}`, `agent_events_${number}`]);
      await saveConfig(dialog);
    }
    const dialog = await openConfig(page, 'agent-memory', 'edit');
    assert.deepEqual(await chosenStores(dialog), ['agent_facts_3', 'agent_events_3']);
    const offered = await dialog.locator('#node-config-input-events option').allTextContents();
    assert.deepEqual(offered, ['agent_events', 'agent_events_2', 'agent_events_3']);
  });

  it('report a table of another shape, and leave it alone', async () => {
    withDatabase('shop.sqlite', (database) => database.exec('create table orders (item text)'));
    const storage = { id: 'storage', type: 'agent-storage', file: 'shop.sqlite' };
    const page = await editor.open(
      flows(storage, memory({ storage: 'storage', facts: 'orders' }), agent('agent', { z })),
    );
    await openDialog(page, 'agent');
    const dialog = await openConfig(page, 'agent-memory', 'edit');
    await dialog.getByText('A table of this name exists but is not a Facts store.').waitFor();
    await createStore(dialog, 'events', 'orders');
    await dialog.getByText('It was left untouched.').waitFor();
    assert.deepEqual(columnsOf('shop.sqlite', 'orders'), ['item']);
  });

  it('test the deployed URL, a URL just typed and a file, and never show a URL', async () => {
    const [deployedPort, typedPort] = [await freePort(), await freePort()];
    const urlOn = (port) => `postgres://ada:hunter2@127.0.0.1:${port}/memory`;
    const storage = { id: 'storage', type: 'agent-storage', engine: 'postgres' };
    const page = await editor.open(flows(storage, memory({ storage: 'storage' }), agent('agent', { z })), {
      credentials: { storage: { url: urlOn(deployedPort) } },
    });
    await openDialog(page, 'agent');
    const memoryDialog = await openConfig(page, 'agent-memory', 'edit');
    await memoryDialog.getByText('PostgreSQL failed').waitFor();
    const dialog = await openConfig(page, 'agent-storage', 'edit');
    async function test(expected) {
      await dialog.getByRole('button', { name: 'Test connection' }).click();
      await dialog.getByRole('status').getByText(expected).waitFor();
      assert.doesNotMatch(await dialog.innerText(), /hunter2/);
    }
    await test(`:${deployedPort}`);
    await dialog.getByLabel('URL').fill(urlOn(typedPort));
    await test(`:${typedPort}`);
    await dialog.getByLabel('URL').fill('');
    await test('URL');
    await dialog.getByLabel('Engine').selectOption('sqlite');
    await test('Connected.');
  });
});
