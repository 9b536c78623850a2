const assert = require('node:assert/strict');
const { selectNode } = require('#harness/browser');
const { eventually } = require('#harness/eventually');
const { PanelPage } = require('#harness/panel-page');
const { HOME, OTHER_AGENT, triple } = require('#support/graph-driver');
const { becomes, graphFixture, shows } = require('./graph-fixture');

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const hub = (spokes) => ({ relationships: many(spokes, (n) => triple('Hub', 'feeds', `Machine ${n}`)) });

describe('mistakes and long lists in the Graph tab', () => {
  const fixture = graphFixture();
  const count = async () => (await fixture.stored()).sentences.length;

  it('asks before a large delete, undoes it after a deploy, another agent and another layer, and redoes it', async () => {
    await fixture.load(hub(121), { nodes: OTHER_AGENT });
    await fixture.edit({ action: 'saveEntity', name: 'Kettle' }, { userId: 'ada' });
    const graph = await fixture.open();
    const panel = new PanelPage(graph.page);
    await graph.find('Hub');
    await graph.button('Delete').click();
    await shows(panel.root.getByRole('alertdialog'), 'also deletes its 121 relationships');
    await panel.answer('Cancel');
    await graph.showsDetailsOf('Hub');
    assert.equal(await count(), 121);
    await graph.button('Delete').click();
    await panel.answer('Delete');
    await shows(graph.notice, 'Deleted Hub, with 121 relationships');

    await fixture.rig.deploy({ agent: { persistentMemoryEnabled: true }, nodes: OTHER_AGENT });
    await graph.open('other');
    await shows(graph.root, 'This graph is empty');
    await graph.open('agent');
    await graph.chooseLayer('User ada');
    await shows(graph.totals, '1 entity');
    await graph.page.keyboard.press('ControlOrMeta+z');
    await shows(graph.notice, 'Undone: Deleted Hub, with 121 relationships (Agent-wide)');
    await shows(graph.totals, '122 entities, 121 relationships');
    await graph.page.keyboard.press('ControlOrMeta+Shift+z');
    await becomes(count, 0);
    await graph.button('Undo', graph.notice).click();
    await becomes(count, 121);
  });

  it('undoes a merge and keeps what was learnt since; after a refusal, it asks before an older edit', async () => {
    const graph = await fixture.openWith(HOME);
    const panel = new PanelPage(graph.page);
    await graph.find('Switch');
    await graph.button('Merge into another entity').click();
    await graph.pick(graph.field('Into'), 'Kitchen');
    await graph.button('Merge').click();
    await graph.showsDetailsOf('Kitchen');
    await fixture.learn('The switch needs a fuse.', { relationships: [triple('Switch', 'needs', 'Fuse')] });
    await graph.button('Add entity').click();
    await graph.save({ Name: 'Oven' });
    await graph.showsDetailsOf('Oven');
    await fixture.rig.act('graph.delete', { name: 'Oven' });
    await graph.pane.waitFor({ state: 'detached' });

    await graph.page.keyboard.press('ControlOrMeta+z');
    await shows(graph.notice, 'cannot be turned back');
    await graph.page.keyboard.press('ControlOrMeta+z');
    await shows(panel.root.getByRole('alertdialog'), 'Merged Switch');
    await panel.answer('Undo');
    await becomes(
      async () => (await fixture.stored()).sentences,
      ['Lamp located_in Kitchen', 'Switch controls Lamp', 'Switch needs Fuse'],
    );
  });

  it('reaches every match, neighbour, note, source and layer, and finds a value', async () => {
    const notes = many(31, (n) => ({ kind: 'event', text: `Check ${n}`, about: ['Pump'] }));
    await fixture.load({ ...hub(320), notes, entities: [{ name: 'Pump', properties: { serial: 'XK-4471' } }] });
    for (let n = 0; n < 11; n++) await fixture.learn(`Pump, take ${n}`, { entities: [{ name: 'Pump' }] });
    await Promise.all(many(51, (n) => fixture.edit({ action: 'saveEntity', name: 'Cup' }, { userId: `u${n}` })));
    const graph = await fixture.open();
    const [search, options] = [graph.root.getByRole('combobox', { name: 'Search' }), graph.root.getByRole('option')];
    await search.fill('Machine');
    await shows(options.last(), 'Show more (30 of 320)');
    for (const key of ['ArrowUp', 'Enter']) await search.press(key);
    await shows(options.last(), 'Show more (60 of 320)');
    await search.fill('xk-4471');
    await becomes(() => options.allTextContents(), ['Pumpserial: XK-4471thing']);

    await search.press('Enter');
    await graph.button('Show more (30 of 31)').click();
    await becomes(async () => (await graph.rows('Notes')).length, 31);
    await graph.button('Earlier sources').click();
    await shows(graph.pane, 'Pump, take 0');

    await graph.find('Hub');
    const more = graph.pane.getByRole('button', { name: /^Draw more neighbours/ });
    const atFirst = await more.textContent();
    await more.click();
    await eventually(async () => assert.notEqual(await more.textContent(), atFirst));
    await graph.canvas.focus();
    await graph.page.keyboard.type('xxxxxxx');
    await shows(graph.totals, '322 entities, 320 relationships');
    await more.waitFor({ state: 'detached' });

    await graph.root.getByTitle('Choose a layer').click();
    await graph.button('Show more').click();
    await becomes(() => graph.pane.locator('.am-options > button').count(), 52);
  });

  it('keeps a half-filled form while another agent is shown, and asks before Escape drops it', async () => {
    const graph = await fixture.openWith(HOME, { nodes: OTHER_AGENT });
    const panel = new PanelPage(graph.page);
    await graph.button('Add entity').click();
    await graph.field('Name').fill('Half');
    await selectNode(graph.page, 'other');
    await panel.says('This graph is empty');
    await selectNode(graph.page, 'agent');
    await graph.field('Name').press('Escape');
    await panel.answer('Cancel');
    assert.equal(await graph.field('Name').inputValue(), 'Half');
    await graph.button('Close').click();
    await panel.answer('Discard');
    await graph.pane.waitFor({ state: 'detached' });
  });

  it('keeps nothing of someone whom a flow forgets', async () => {
    await fixture.reset({ agent: { graphScope: 'user' } });
    await fixture.learn('A cello and a bow.', { entities: [{ name: 'Cello' }, { name: 'Bow' }] }, { userId: 'bob7' });
    const graph = await fixture.open();
    await graph.find('Cello');
    await graph.button('Delete').click();
    await graph.root.getByTitle(/^Undo.*Deleted Cello/).waitFor();
    await graph.find('Bow');
    await graph.button('Edit').click();
    await graph.field('Type').fill('tool');
    await fixture.rig.act('forget', { userId: 'bob7' });
    await shows(graph.notice, 'What you were editing has been forgotten');
    await shows(graph.root.getByTitle('Choose a layer'), 'Agent-wide');
    assert.doesNotMatch(await graph.root.innerHTML(), /bob7|Cello|Bow/);
    assert.equal(await graph.pane.count(), 0);
    assert.equal(await graph.button('Undo').isDisabled(), true);
  });

  it('has room for a picture and its details in the sidebar as it first opens', async () => {
    const graph = await fixture.openWith(HOME);
    await graph.find('Lamp');
    const { height } = await graph.canvas.boundingBox();
    assert.ok(height > 200, `The picture is ${height} px high.`);
    await becomes(
      async () => (await graph.labels()).filter((text) => /^[A-Z]/.test(text)),
      ['Kitchen', 'Lamp', 'Switch'],
    );
  });
});
