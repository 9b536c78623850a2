const assert = require('node:assert/strict');
const { exportedNode } = require('#harness/browser');
const { HOME, OTHER_AGENT, triple } = require('#support/graph-driver');
const { becomes, graphFixture, shows } = require('./graph-fixture');

const AS_LOADED = {
  names: ['Kitchen', 'Lamp', 'Switch'],
  sentences: ['Lamp located_in Kitchen', 'Switch controls Lamp'],
};

describe('editing in the Graph tab', () => {
  const fixture = graphFixture();
  const stored = (msg, path) => fixture.stored(msg, path);

  async function storedEntity(name) {
    const { entities } = await fixture.rig.act('graph.get', {});
    const { type, properties } = entities.find((entity) => entity.name === name);
    return { type, properties };
  }

  it('adds, edits and deletes an entity, and undoes each step', async () => {
    await fixture.reset();
    const graph = await fixture.open();
    await graph.button('Add an entity').click();
    await graph.button('Save').click();
    await shows(graph.pane.getByRole('alert'), 'Give the entity a name.');
    await graph.field('Name').fill('Boiler');
    await graph.field('Type').fill('device');
    await graph.button('Add property').click();
    await graph.field('Property').fill('litres');
    await graph.field('Value').fill('120');
    await graph.button('Save').click();
    await graph.showsDetailsOf('Boiler');
    assert.deepEqual(await storedEntity('Boiler'), { type: 'device', properties: { litres: 120 } });

    await graph.button('Edit').click();
    await graph.field('Name').fill('Water heater');
    await graph.button('Remove property').click();
    await graph.button('Save').click();
    await becomes(() => graph.labels(), ['Water heater']);
    assert.deepEqual(await storedEntity('Water heater'), { type: 'device', properties: {} });

    await graph.button('Delete').click();
    await shows(graph.root, 'This graph is empty');
    await graph.button('Undo', graph.notice).click();
    await becomes(() => graph.labels(), ['Water heater']);
    await graph.page.keyboard.press('ControlOrMeta+z');
    await becomes(() => graph.labels(), ['Boiler']);
    assert.deepEqual(await storedEntity('Boiler'), { type: 'device', properties: { litres: 120 } });
    await graph.button('Undo').click();
    await becomes(stored, { names: [], sentences: [] });
  });

  it('adds, edits and deletes a relationship', async () => {
    const graph = await fixture.openWith(HOME);
    await graph.button('Add relationship').click();
    await graph.pick(graph.field('Source'), 'Switch');
    await graph.field('Type').fill('mounted in');
    await graph.button('Save').click();
    await shows(graph.pane.getByRole('alert'), 'Choose the target');
    await graph.pick(graph.field('Target'), 'Kitchen');
    await graph.button('Save').click();
    await graph.showsDetailsOf('mounted in');
    assert.deepEqual((await stored()).sentences, [...AS_LOADED.sentences, 'Switch mounted_in Kitchen']);

    await graph.button('Edit').click();
    await graph.pick(graph.field('Source'), 'Lamp');
    await graph.field('Type').fill('lights');
    await graph.button('Save').click();
    await graph.showsDetailsOf('lights');
    assert.deepEqual((await stored()).sentences, ['Lamp lights Kitchen', ...AS_LOADED.sentences]);

    await graph.button('Delete').click();
    await becomes(stored, AS_LOADED);
    await graph.button('Undo', graph.notice).click();
    await becomes(async () => (await stored()).sentences, ['Lamp lights Kitchen', ...AS_LOADED.sentences]);
  });

  it('merges two entities, and parts them again on undo', async () => {
    const graph = await fixture.openWith({
      ...HOME,
      relationships: [...HOME.relationships, triple('Light', 'uses', 'Bulb')],
    });
    const before = await stored();
    await graph.find('Light');
    await graph.button('Merge into another entity').click();
    await graph.pick(graph.field('Into'), 'Lamp');
    await graph.button('Merge').click();
    await graph.showsDetailsOf('Lamp');
    await shows(graph.pane.locator('dl'), 'AliasesLight');
    assert.deepEqual(await stored(), {
      names: ['Bulb', 'Kitchen', 'Lamp', 'Switch'],
      sentences: ['Lamp located_in Kitchen', 'Lamp uses Bulb', 'Switch controls Lamp'],
    });
    await graph.page.keyboard.press('ControlOrMeta+z');
    await becomes(stored, before);
  });

  it('shows why a save was refused, and keeps what was typed', async () => {
    const graph = await fixture.openWith(HOME);
    await graph.find('Switch');
    await graph.button('Edit').click();
    await graph.field('Name').fill('x'.repeat(257));
    await graph.button('Save').click();
    await shows(graph.pane.getByRole('alert'), '256');
    assert.equal(await graph.field('Name').inputValue(), 'x'.repeat(257));
    assert.deepEqual(await stored(), AS_LOADED);
  });

  it('is edited with the keyboard alone', async () => {
    const graph = await fixture.openWith(HOME);
    const { keyboard } = graph.page;
    await keyboard.press('n');
    await keyboard.type('Fridge');
    await keyboard.press('Tab');
    await keyboard.type('device\n');
    await graph.showsDetailsOf('Fridge');
    await keyboard.press('r');
    await graph.field('Type').waitFor();
    await keyboard.type('located in');
    await keyboard.press('Tab');
    await keyboard.type('kitch\n');
    await becomes(() => graph.field('Target').inputValue(), 'Kitchen');
    await keyboard.press('Enter');
    await graph.showsDetailsOf('located in');
    await keyboard.type('/swi\n');
    await graph.showsDetailsOf('Switch');
    await keyboard.press('Delete');
    await becomes(stored, {
      names: ['Fridge', 'Kitchen', 'Lamp'],
      sentences: ['Fridge located_in Kitchen', 'Lamp located_in Kitchen'],
    });
  });

  it('keeps Delete and undo from the flow, where the agent is selected', async () => {
    const graph = await fixture.openWith(HOME);
    const { page } = graph;
    assert.deepEqual(await page.evaluate('RED.view.selection().nodes.map(({ id }) => id)'), ['agent']);
    await page.evaluate('window.keysHeard = []; addEventListener("keydown", ({ key }) => keysHeard.push(key))');
    await page.keyboard.press('Delete');
    await graph.canvas.click({ position: await graph.circleNamed('Switch') });
    await graph.showsDetailsOf('Switch');
    await page.keyboard.press('Delete');
    await shows(graph.notice, 'Deleted Switch');
    await page.keyboard.press('Delete');

    // The focused button goes away with the details.
    await graph.find('Kitchen');
    await graph.button('Delete').click();
    await shows(graph.notice, 'Deleted Kitchen');
    for (const key of ['Delete', 'Backspace', 'ControlOrMeta+z', 'ControlOrMeta+z']) await page.keyboard.press(key);
    await becomes(stored, AS_LOADED);
    assert.deepEqual(await page.evaluate('keysHeard'), []);
    assert.equal((await exportedNode(page, 'agent')).type, 'agent');
    assert.equal(await page.evaluate('RED.nodes.dirty()'), false);
  });

  it('changes only the graph of the agent whose brain was opened', async () => {
    await fixture.load(HOME, { nodes: OTHER_AGENT });
    await fixture.rig.act('graph.merge', HOME, {}, '/other');
    const graph = await fixture.open();
    await graph.find('Lamp');
    await graph.button('Delete').click();
    await shows(graph.totals, '2 entities');

    await graph.open('other');
    await shows(graph.totals, '3 entities');
    await graph.page.keyboard.press('ControlOrMeta+z');
    await graph.find('Switch');
    await graph.button('Delete').click();
    await shows(graph.totals, '2 entities');
    assert.deepEqual(await stored(), { names: ['Kitchen', 'Switch'], sentences: [] });
    assert.deepEqual(await stored({}, '/other'), {
      names: ['Kitchen', 'Lamp'],
      sentences: ['Lamp located_in Kitchen'],
    });
  });

  it('keeps a half-typed edit while the agent learns and over a deploy, and saves both', async () => {
    const graph = await fixture.openWith(HOME);
    await graph.find('Lamp');
    await graph.button('Edit').click();
    await graph.field('Name').fill('Reading');
    await fixture.learn('The lamp is blue and stands on the table.', {
      entities: [{ name: 'Lamp', properties: { colour: 'blue' } }],
      relationships: [triple('Lamp', 'stands_on', 'Table')],
    });
    await shows(graph.totals, '4 entities');
    await fixture.rig.deploy({ agent: { persistentMemoryEnabled: true } });
    await fixture.rig.act('graph.merge', { entities: [{ name: 'Chair' }] });
    await shows(graph.totals, '5 entities');
    await graph.page.keyboard.type(' lamp\n');
    await graph.showsDetailsOf('Reading lamp');
    assert.deepEqual(await storedEntity('Reading lamp'), { type: 'device', properties: { watts: 9, colour: 'blue' } });
  });
});
