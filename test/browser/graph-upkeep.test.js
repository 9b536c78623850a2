const assert = require('node:assert/strict');
const { readFile } = require('node:fs/promises');
const { intercept } = require('#harness/browser');
const { eventually } = require('#harness/eventually');
const { openTestStorage } = require('#harness/storage');
const { HOME } = require('#support/graph-driver');
const { becomes, graphFixture, shows } = require('./graph-fixture');

describe('upkeep in the Graph tab', () => {
  const fixture = graphFixture();

  /** Spares the test the minutes between a job's tries. */
  async function skipToLastTry() {
    const storage = await openTestStorage(fixture.rig.storage);
    const waiting = storage.db.updateTable('_am_jobs').set({ attempts: 4, run_at: 0 }).where('attempts', '>', 0);
    await eventually(async () => {
      await waiting.execute();
      assert.equal((await fixture.rig.act('flush')).failed, 1);
    }).finally(() => storage.close());
  }

  async function importFile(graph, buffer) {
    const chooser = graph.page.waitForEvent('filechooser');
    await graph.chooseFromMenu('Import memory');
    await (await chooser).setFiles({ name: 'memory.json', mimeType: 'application/json', buffer });
    await graph.button('Import', graph.page.getByRole('alertdialog')).click();
  }

  it('lists a failed job with its cause, and learns from it on Retry', async () => {
    const { rig } = fixture;
    await fixture.reset();
    const graph = await fixture.open();
    rig.server.script(({ lastUser }) =>
      lastUser.includes('<message>') ? { status: 400, error: 'Bad <u>input</u>' } : 'ok',
    );
    await rig.say('We have a new kettle.');
    await skipToLastTry();
    await graph.button('1 failed').click();
    await shows(graph.pane, 'Bad <u>input</u>');

    rig.server.script(() => ({ json: { entities: [{ name: 'Kettle' }] } }));
    await graph.button('Retry').click();
    await shows(graph.pane, 'No job has failed.');
    await graph.button('Close').click();
    await becomes(() => graph.labels(), ['Kettle']);
    assert.equal(await graph.button('1 failed').count(), 0);
  });

  it('exports the memory, refuses half of that file, and imports the whole', async () => {
    const graph = await fixture.openWith(HOME);
    const before = await fixture.stored();
    const downloading = graph.page.waitForEvent('download');
    await graph.chooseFromMenu('Export all memory');
    const download = await downloading;
    assert.equal(download.suggestedFilename(), 'agent-memory.json');
    const file = await readFile(await download.path());

    for (const name of before.names) await fixture.rig.act('graph.delete', { name });
    await shows(graph.root, 'This graph is empty');
    await importFile(graph, file.subarray(0, file.length >> 1));
    await graph.root.locator('.amg-notice-error').waitFor();
    assert.deepEqual(await fixture.stored(), { names: [], sentences: [] });

    await importFile(graph, file);
    await shows(graph.notice, 'entities: 3, relationships: 2');
    await becomes(() => graph.labels(), ['Kitchen', 'Lamp', 'Switch', 'controls', 'located in']);
    assert.deepEqual(await fixture.stored(), before);
  });

  it('says when the graph cannot be read, and reads it again on request', async () => {
    const graph = await fixture.openWith(HOME);
    // Reads fail until the click, or a late live update would mend the view before it.
    await graph.page.evaluate("addEventListener('click', () => (window.clicked = true), true)");
    await intercept(graph.page, /\/graph\?/, async (route) =>
      (await graph.page.evaluate('window.clicked')) ? route.continue() : route.abort(),
    );
    await graph.page.keyboard.press('h');
    await shows(graph.root.getByRole('alert'), 'Node-RED cannot be reached');
    await graph.button('Try again').click();
    await graph.root.getByRole('alert').waitFor({ state: 'detached' });
    await graph.page.unrouteAll({ behavior: 'wait' });
    assert.equal((await graph.picture()).circles.length, 3);
  });
});
