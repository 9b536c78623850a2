const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { FACTORY } = require('../../dist/scripts/pictures/factory');
const { HOME, triple } = require('#support/graph-driver');
const { becomes, graphFixture, shows } = require('./graph-fixture');

/** A ring of well-connected machines, and far from it a shed with a ladder. */
function plant(size) {
  const machine = (index) => `Machine ${index % size}`;
  const ring = Array.from({ length: size }, (_, index) =>
    [1, 2].map((step) => triple(machine(index), 'feeds', machine(index + step))),
  );
  return { relationships: [...ring.flat(), triple('Ladder', 'kept_in', 'Shed'), triple('Shed', 'in', 'Yard')] };
}

describe('exploring in the Graph tab', () => {
  const fixture = graphFixture();

  it('names entities and relationships, with a colour for each type and a size for connections', async () => {
    const graph = await fixture.openWith(HOME);
    await becomes(() => graph.labels(), ['Kitchen', 'Lamp', 'Switch', 'controls', 'located in']);
    const { circles } = await graph.picture();
    assert.equal(new Set(circles.map(({ colour }) => colour)).size, 3);
    const { x, y } = circles.toSorted((a, b) => b.radius - a.radius)[0];
    assert.deepEqual({ x, y }, await graph.circleNamed('Lamp'));
    await graph.button('room 1').click();
    assert.deepEqual(await graph.labels(), ['Kitchen']);
  });

  it('draws entities of one type together, and no line through a circle', async () => {
    const graph = await fixture.openWith(FACTORY);
    await graph.toggleLargeView();
    const { circles, lines } = await graph.picture();
    assert.equal(lines.length, FACTORY.relationships.length);
    const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    function meanGap(alike) {
      const gaps = circles.flatMap((a) =>
        circles.filter((b) => a !== b && (a.colour === b.colour) === alike).map((b) => gap(a, b)),
      );
      return gaps.reduce((sum, each) => sum + each) / gaps.length;
    }
    assert.ok(meanGap(true) < meanGap(false) * 0.8, `${meanGap(true)} within a type, ${meanGap(false)} between`);
    const crossed = lines.filter(([from, to]) =>
      circles.some((circle) => {
        const aside = ((to.x - from.x) * (circle.y - from.y) - (to.y - from.y) * (circle.x - from.x)) / gap(from, to);
        return Math.abs(aside) < circle.radius && Math.max(gap(circle, from), gap(circle, to)) < gap(from, to);
      }),
    );
    assert.deepEqual(crossed, []);
  });

  it('follows connections, and shows the message that an entity was learnt from', async () => {
    const graph = await fixture.openWith(HOME);
    await fixture.learn('The kitchen opens onto the garden.', {
      relationships: [triple('Kitchen', 'opens_onto', 'Garden')],
    });
    await shows(graph.totals, '4 entities, 3 relationships');
    await graph.canvas.click({ position: await graph.circleNamed('Lamp') });
    await shows(graph.pane.getByRole('list', { name: 'Incoming' }), 'Switch');
    await graph.button('Kitchen', graph.pane.getByRole('list', { name: 'Outgoing' })).click();
    await graph.showsDetailsOf('Kitchen');
    await graph.button('Garden', graph.pane).click();
    await graph.showsDetailsOf('Garden');
    await shows(graph.pane.locator('q'), 'The kitchen opens onto the garden.');
    await graph.toggleLargeView();
    await graph.canvas.click({ position: await graph.lineNamed('opens onto') });
    await graph.showsDetailsOf('opens onto');
    await graph.button('Conversation').click();
    await graph.page.getByRole('tab', { name: 'Sessions', selected: true }).waitFor();
  });

  it('selects with the arrow keys, and lists its shortcuts', async () => {
    const relationships = [triple('Lamp', 'located_in', 'Kitchen'), triple('Lamp', 'warms', 'Lamp')];
    const graph = await fixture.openWith({ relationships });
    const { keyboard } = graph.page;
    const [lamp, kitchen] = [await graph.circleNamed('Lamp'), await graph.circleNamed('Kitchen')];
    const [dx, dy] = [kitchen.x - lamp.x, kitchen.y - lamp.y];
    const [across, down] = [dx > 0 ? 'Right' : 'Left', dy > 0 ? 'Down' : 'Up'];
    // Another click on the brain changes nothing in the panel, but must still leave the keys to the graph.
    await graph.open('agent');
    await keyboard.press('ArrowUp');
    await graph.showsDetailsOf('Lamp');
    await keyboard.press(`Arrow${Math.abs(dx) > Math.abs(dy) ? across : down}`);
    await graph.showsDetailsOf('Kitchen');
    await keyboard.press('?');
    await shows(graph.pane, 'Tidy layoutT');
    await keyboard.press('Escape');
    await graph.showsDetailsOf('Kitchen');
    await keyboard.press('Escape');
    await graph.pane.waitFor({ state: 'detached' });
  });

  it('keeps the layout and the selection while the graph grows, until Tidy layout', async () => {
    const graph = await fixture.openWith(HOME);
    await graph.toggleLargeView();
    await graph.find('Lamp');
    const from = await graph.circleNamed('Switch');
    const to = { x: from.x + 60, y: from.y + 40 };
    await graph.canvas.dragTo(graph.canvas, { sourcePosition: from, targetPosition: to });
    const places = () => Promise.all(['Switch', 'Lamp', 'Kitchen'].map((name) => graph.circleNamed(name)));
    const before = await places();
    assert.ok(Math.hypot(before[0].x - to.x, before[0].y - to.y) < 3, 'The circle is where it was dropped.');

    await fixture.learn('The lamp uses a bulb.', { relationships: [triple('Lamp', 'uses', 'Bulb')] });
    await shows(graph.totals, '4 entities');
    await shows(graph.pane.getByRole('list', { name: 'Outgoing' }), 'Bulb');
    assert.deepEqual(await places(), before);
    await graph.button('Tidy layout').click();
    assert.notDeepEqual((await places())[0], before[0]);
  });

  it('shows ended relationships on request', async () => {
    const graph = await fixture.openWith(HOME);
    await fixture.learn('I moved the lamp to the hall.', { relationships: [triple('Lamp', 'located_in', 'Hall')] });
    await graph.toggleLargeView();
    await graph.find('Lamp');
    const outgoing = async () =>
      (await graph.rows('Outgoing')).map((row) => row.replace(/until \w+ \d+, \d+$/, ' until a day'));
    const lines = async () => (await graph.labels()).filter((text) => text === 'located in').length;
    await becomes(outgoing, ['located inHall']);
    await becomes(lines, 1);
    await graph.chooseFromMenu('Show past and future');
    await becomes(outgoing, ['located inHall', 'located inKitchenended until a day']);
    await becomes(lines, 2);
    await graph.page.keyboard.press('h');
    await becomes(outgoing, ['located inHall']);
  });

  it("switches between users' layers, and edits the one on show", async () => {
    await fixture.reset({ agent: { graphScope: 'user' } });
    const graph = await fixture.open();
    await fixture.learn('A kettle.', { entities: [{ name: 'Kettle' }] }, { userId: 'first' });
    await shows(graph.root.getByTitle('Choose a layer'), 'User first');
    assert.equal(await graph.canvas.and(graph.page.locator(':focus')).count(), 1);
    await fixture.learn(
      'A kettle, an oven.',
      { entities: [{ name: 'Kettle' }, { name: 'Oven' }] },
      { userId: 'second' },
    );
    await graph.chooseLayer('Agent-wide');
    await shows(graph.root, 'This graph is empty');
    await graph.chooseLayer('User second');
    await becomes(() => graph.labels(), ['Kettle', 'Oven']);
    await graph.find('Kettle');
    await graph.page.keyboard.press('Delete');
    await becomes(() => graph.labels(), ['Oven']);
    await graph.chooseLayer('User first');
    await becomes(() => graph.labels(), ['Kettle']);
  });

  it('opens a big graph on a part and says so; search and a double click reach the rest', async () => {
    const graph = await fixture.openWith(plant(400));
    await shows(graph.totals, 'of 403 entities');
    const { circles, labels } = await graph.picture();
    assert.ok(circles.length >= 30 && circles.length < 403, `${circles.length} circles`);
    assert.ok(labels.every(({ text }) => text !== 'Shed'));
    await graph.toggleLargeView();
    await graph.find('Ladder');
    await becomes(() => graph.labels(), ['Ladder', 'Shed', 'kept in']);
    await graph.canvas.dblclick({ position: await graph.circleNamed('Shed') });
    await eventually(async () => assert.ok((await graph.labels()).includes('Yard')));
  });

  it('moves while it settles, then draws nothing; hidden, it neither draws nor asks', async () => {
    const graph = await fixture.openWith(HOME);
    const { page } = graph;
    await page.emulateMedia({ reducedMotion: 'no-preference' });
    const beforeTidying = await graph.framesDrawn();
    await graph.button('Tidy layout').click();
    await graph.picture();
    assert.ok((await graph.framesDrawn()) > beforeTidying + 10);

    await page.getByRole('tab', { name: 'Sharing' }).click();
    await graph.picture();
    const whenHidden = await graph.framesDrawn();
    const asked = [];
    page.on('request', (request) => asked.push(request.url()));
    await page.evaluate('RED.comms.subscribe("agent-memory/changed", () => (window.heard = true))');
    await fixture.rig.act('graph.merge', { entities: [{ name: 'Oven' }] });
    await page.waitForFunction('window.heard');
    // Longer than the panel gathers changes.
    await page.evaluate('new Promise((done) => setTimeout(done, 500))');
    assert.equal(await graph.framesDrawn(), whenHidden);
    assert.deepEqual(
      asked.filter((url) => url.includes('/graph')),
      [],
    );
    await page.getByRole('tab', { name: 'Graph' }).click();
    await eventually(async () => assert.ok((await graph.labels()).includes('Oven')));
  });

  it('shows HTML as text, in tooltips too', async () => {
    const [name, key, value, message, userId] = ['<img src=x>', '<u>key</u>', '<u>value</u>', '<u>said</u>', '<u>id'];
    await fixture.reset({ agent: { graphScope: 'user' } });
    const items = {
      entities: [{ name, type: '<u>kind</u>', properties: { [key]: value } }],
      relationships: [triple(name, '<u>near</u>', '<u>&amp;</u>')],
    };
    await fixture.learn(`${message} ${name} <u>&amp;</u>`, items, { userId });
    const graph = await fixture.open();
    const asText = async (locator, text) => {
      await shows(locator, text);
      assert.equal(await graph.page.locator('.am-panel :is(img, u)').count(), 0);
    };
    await becomes(() => graph.labels(), ['<img src=x>', '<u>&amp;</u>', 'u near u']);
    await asText(graph.root.getByTitle('Choose a layer'), `User ${userId}`);
    await graph.canvas.hover({ position: await graph.circleNamed(name) });
    await asText(graph.root.getByRole('tooltip'), name);
    await graph.canvas.hover({ position: await graph.lineNamed('u near u') });
    await asText(graph.root.getByRole('tooltip'), `${name} → <u>&amp;</u>`);
    await graph.root.getByRole('combobox', { name: 'Search' }).click();
    await asText(graph.root.getByRole('listbox'), name);
    await graph.find(name);
    for (const text of [name, key, value, message, '<u>&amp;</u>', `Conversation with ${userId}`]) {
      await asText(graph.pane, text);
    }
    await graph.button('Merge into another entity').click();
    await asText(graph.pane, `Merge ${name}`);
    await graph.button('Cancel').click();
    await graph.button('Delete').click();
    await asText(graph.notice, `Deleted ${name}`);
  });
});
