const assert = require('node:assert/strict');
const { triple } = require('#support/graph-driver');
const { becomes, graphFixture, shows } = require('./graph-fixture');

const LATER = String(new Date().getFullYear() + 2);
const LIFE = {
  relationships: [
    triple('Kim', 'visited', 'Graz', { validFrom: '2009', validTo: '2012-06' }),
    triple('Kim', 'owns', 'Van', { validFrom: '2015-03-04' }),
    triple('Kim', 'joins', 'Acme', { validFrom: LATER }),
  ],
};

describe('time and notes in the Graph tab', () => {
  const fixture = graphFixture();
  const stored = (msg) => fixture.rig.act('graph.get', { history: true }, msg);

  it('shows dates as precisely as they were given, marks past and future, and shows a chosen day', async () => {
    const graph = await fixture.openWith(LIFE);
    await graph.toggleLargeView();
    await graph.find('Kim');
    await becomes(() => graph.rows('Outgoing'), ['ownsVansince Mar 4, 2015']);
    await graph.page.keyboard.press('h');
    await becomes(
      () => graph.rows('Outgoing'),
      [`joinsAcmenot yetfrom ${LATER}`, 'ownsVansince Mar 4, 2015', 'visitedGrazended2009 – Jun 2012'],
    );
    await becomes(async () => (await graph.labels()).includes('joins · not yet'), true);

    await graph.button('Show a day').click();
    const day = graph.root.getByLabel('Day', { exact: true });
    await day.fill('2012-06-30');
    await becomes(() => graph.labels(), ['Graz', 'Kim', 'visited']);
    await shows(graph.totals, '2 entities, 1 relationship');
    await day.fill('2012-07-01');
    await shows(graph.root, 'Nothing is known of this day');
    await day.fill(`${LATER}-01-01`);
    await becomes(() => graph.labels(), ['Acme', 'Kim', 'Van', 'joins', 'owns']);
    await graph.button('Back to today').click();
    await shows(graph.totals, '4 entities, 1 relationship');
  });

  it("edits a relationship's dates and key, and refuses bad dates by name", async () => {
    const graph = await fixture.openWith({ relationships: [LIFE.relationships[1]] });
    const period = async () => {
      const [{ validFrom, validTo = null, key }] = (await stored()).relationships;
      return [validFrom, validTo, key];
    };
    await graph.find('Kim');
    await graph.button('owns').click();
    await graph.button('Edit').click();
    await graph.save({ Until: '2020-02-30' });
    await shows(graph.pane.getByRole('alert'), 'Until is “2020-02-30”, which is no date.');
    await graph.save({ Until: '2014' });
    await shows(graph.pane.getByRole('alert'), 'Until is before From.');
    await graph.save({ Until: '2020-02', Key: 'blue' });
    await shows(graph.pane, 'owns endedTargetVanKeyblueFromMar 4, 2015UntilFeb 2020');
    assert.deepEqual(await period(), ['2015-03-04', '2020-02', 'blue']);
    await shows(graph.totals, '1 relationship');

    await graph.button('Edit').click();
    await graph.field('Ended, kept as history').uncheck();
    await graph.save({ From: '2016' });
    await becomes(period, ['2016', null, 'blue']);
    await graph.button('Edit').click();
    await graph.save({ Until: LATER });
    await graph.showsDetailsOf('owns');
    await graph.button('Edit').click();
    assert.equal(await graph.field('Ended, kept as history').isChecked(), false);
    await graph.save({ Key: '' });
    await becomes(period, ['2016', LATER, undefined]);
  });

  it('tells namesakes apart, and shows earlier values', async () => {
    const kim = (phone) => ({ entities: [{ name: 'Kim', qualifier: 'neighbour', properties: { phone } }] });
    await fixture.load(kim('111'));
    await fixture.rig.act('graph.merge', kim('222'));
    const graph = await fixture.open();
    await graph.button('Add entity').click();
    await graph.save({ Name: 'Kim', Qualifier: 'dentist' });
    await graph.showsDetailsOf('Kim (dentist)');
    await graph.find('Kim (neighbour)');
    await shows(graph.pane, 'phone222was 111 on ');
    await graph.button('Edit').click();
    assert.equal(await graph.field('Name').inputValue(), 'Kim');
    await graph.save({ Qualifier: 'friend' });
    await becomes(async () => (await fixture.stored()).names, ['Kim (dentist)', 'Kim (friend)']);
  });

  it('adds, finds, corrects and deletes events and wishes', async () => {
    const graph = await fixture.openWith(LIFE);
    const notes = async () => (await stored()).notes.map(({ text, time, about }) => [text, time, ...about]).sort();
    await graph.find('Van');
    await graph.page.keyboard.press('a');
    await graph.save({ Text: 'New <u>tyres</u>', Date: '2024-05', About: 'Ki' });
    await shows(graph.pane.getByRole('alert'), 'Choose “Ki” from the list');
    await graph.pick(graph.field('About'), 'Kim');
    await graph.save();
    await graph.showsDetailsOf('Event');
    assert.deepEqual(await notes(), [['New <u>tyres</u>', '2024-05', 'Van', 'Kim']]);
    await graph.button('Kim', graph.pane).click();
    await becomes(() => graph.rows('Notes'), ['New <u>tyres</u>Event · May 2024']);

    await graph.button('Notes and wishes').click();
    await graph.button('Add note').click();
    await graph.field('Kind').selectOption('wish');
    await graph.save({ Text: 'No emoji' });
    await shows(graph.pane.getByRole('alert'), 'Say whose it is.');
    await graph.save({ User: 'ada' });
    await shows(graph.pane, 'WhoseUser ada');
    await graph.button('Edit').click();
    await graph.save({ Text: 'Few emoji' });
    await graph.showsDetailsOf('Wish');
    await graph.page.keyboard.press('Escape');
    await becomes(async () => (await graph.rows('Notes')).length, 2);
    await graph.pane.getByLabel('Kind of note').selectOption('wish');
    await becomes(() => graph.rows('Notes'), ['Few emojiWish · User ada']);
    await graph.pane.getByLabel('Kind of note').selectOption('');
    await graph.pane.getByLabel('Search notes').fill('TYRES');
    await becomes(async () => (await graph.rows('Notes')).length, 1);
    await graph.pane.getByText('tyres').click();
    await graph.button('Delete').click();
    await becomes(notes, [['Few emoji', null]]);
    await graph.button('Undo', graph.notice).click();
    await shows(graph.pane, 'tyres');
  });

  it('names a group as a group, and opens on a layer that has only notes', async () => {
    const groups = { groupId: 'groupId', groupIdType: 'msg' };
    await fixture.reset({ memory: { scope: 'user' }, agent: { graphScope: 'user', ...groups } });
    const wish = { notes: [{ kind: 'wish', text: 'Wants short answers', evidence: 'Keep it short' }] };
    await fixture.learn('Keep it short.', wish, { userId: 'ada', groupId: 'choir' });
    const graph = await fixture.open();
    await graph.button('Show 1 note').click();
    await becomes(() => graph.rows('Notes'), ['Wants short answersWish · User ada']);
    await graph.button('Close').click();
    await graph.button('Group choir').click();
    await shows(graph.pane, 'Group choironly notes');
    assert.doesNotMatch(await graph.root.innerHTML(), /~group/);
  });
});
