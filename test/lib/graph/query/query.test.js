const assert = require('node:assert/strict');
const { parseGraphQuery } = require('#lib/graph/query/graph-query');
const { AGENT_WIDE } = require('#lib/memory/audience');
const { plant, stating, useLab } = require('#support/graph-lab');

describe('a query of the graph', () => {
  const lab = useLab();
  const names = async (query) => (await lab.query(query)).entities.map(({ name }) => name);
  const sentences = ({ relationships }) =>
    relationships.map(({ source, type, target }) => `${source} ${type} ${target}`).sort();

  it('counts all, and gives them in pages with the relationships that lead to them', async () => {
    for (const items of plant()) await lab.merge(items);
    const query = { entity: 'hall b', relation: 'Located In', direction: 'in', type: 'pumps', limit: 20 };
    const [first, second] = [await lab.query(query), await lab.query({ ...query, offset: '20' })];
    assert.deepEqual([first.total, second.total, first.entities.length, second.entities.length], [30, 30, 20, 10]);
    assert.equal(new Set([...first.entities, ...second.entities].map(({ name }) => name)).size, 30);
    assert.deepEqual(
      sentences(second),
      second.entities.map(({ name }) => `${name} located_in Hall B`),
    );
    assert.equal((await lab.query({ ...query, direction: 'out' })).total, 0);
    assert.equal((await lab.query({ type: 'valve', limit: 0 })).total, 200);
    assert.deepEqual(await names({ relation: 'located_in', direction: 'out' }), [
      'Hall A',
      'Hall B',
      'Hall C',
      'Hall D',
    ]);
  });

  it('goes through entities that the filter leaves out, round a cycle, and never finds its start', async () => {
    const entities = [
      { name: 'C', type: 'pump', properties: { State: 'Broken', kw: 7 } },
      { name: 'D', type: 'pump' },
    ];
    await lab.merge({ entities, ...stating('A|feeds|B', 'B|feeds|C', 'C|feeds|D', 'D|feeds|A') });
    assert.deepEqual(await names({ entity: 'A', direction: 'out', depth: 4 }), ['B', 'C', 'D']);
    assert.deepEqual(await names({ entity: 'A', depth: 2 }), ['B', 'D', 'C']);
    const broken = await lab.query({ entity: 'A', direction: 'out', depth: 3, where: { state: 'broken', kw: '7' } });
    assert.deepEqual([broken.total, sentences(broken)], [1, ['A feeds B', 'B feeds C']]);
    assert.deepEqual(await names({ type: 'pump', where: { state: null } }), ['D']);
    assert.deepEqual(await names({ entity: 'Nobody' }), []);
  });

  it('answers for now, for a date and for any time', async () => {
    await lab.learn(
      stating('user|lives_in|Graz', { validFrom: '2009', validTo: '2012-06' }, 'user|lives_in|Bern', {
        validFrom: '2012-07',
      }),
    );
    const homes = await Promise.all(
      [undefined, 2008, '2012-06-30', '2012-07-01', '2012', 'any'].map((at) => names({ entity: 'me', at })),
    );
    assert.deepEqual(homes, [['Bern'], [], ['Graz'], ['Bern'], ['Bern', 'Graz'], ['Bern', 'Graz']]);
  });

  it("follows a way from the user's layer into the agent-wide one, and counts an entity of both once", async () => {
    await lab.merge(
      { entities: [{ name: 'Acme', type: 'firm' }], ...stating('Acme|based_in|Oslo') },
      { layer: AGENT_WIDE },
    );
    await lab.learn(stating('user|works_at|acme'));
    await lab.learn(stating('user|works_at|Acme', 'Acme|hides|Gold'), {
      userId: 'v',
      layer: { userId: 'v', sessionId: null },
    });
    const answer = await lab.query({ entity: 'user', depth: 2 });
    assert.deepEqual(
      answer.entities.map(({ name, type }) => `${name} ${type}`),
      ['acme firm', 'Oslo thing'],
    );
    assert.deepEqual([answer.total, sentences(answer)], [2, ['Acme located_in Oslo', 'user works_at acme']]);
  });

  it('gives the events of a date or about an entity', async () => {
    const noon = new Date(2026, 2, 4, 12).toISOString();
    const notes = [['Month', '2026-03'], ['Day', '2026-03-04'], ['Noon', noon], ['Next', '2026-03-05'], ['Undated']];
    await lab.merge({
      entities: [{ name: 'Day' }],
      notes: notes.map(([text, time]) => ({ kind: 'event', text, time, about: [text] })),
    });
    const texts = async (query) => (await lab.query(query)).notes.map(({ text }) => text).sort();
    assert.deepEqual(
      [await texts({ at: '2026-03-04' }), await texts({ at: Date.parse(noon) })],
      [
        ['Day', 'Noon'],
        ['Day', 'Noon'],
      ],
    );
    assert.deepEqual(await texts({ at: '2026-03' }), ['Day', 'Month', 'Next', 'Noon']);
    assert.deepEqual(
      [await texts({ entity: 'day' }), await texts({ entity: 'Undated' }), await texts({ entity: 'Day', at: 2025 })],
      [['Day'], ['Undated'], []],
    );
  });

  it('refuses a bad field by name', () => {
    const bad = { colour: 'red', depth: 5, direction: 'up', at: '2026-02-30', limit: -1, where: 'x', relation: '!' };
    for (const [field, value] of Object.entries(bad)) {
      assert.throws(() => parseGraphQuery({ [field]: value }), { code: 'invalid-input', message: new RegExp(field) });
    }
  });
});
