const assert = require('node:assert/strict');
const { memberTag } = require('#lib/common/member-label');
const { relatedGraph } = require('#lib/graph/select/graph-block');
const { readWishes } = require('#lib/graph/select/wishes');
const { layerIdOf } = require('#lib/graph/model/records');
const { AGENT_WIDE } = require('#lib/memory/audience');
const { plant, stating, useLab, YEAR } = require('#support/graph-lab');

const OWN = { userId: 'u', sessionId: null };
const group = (id) => ({ userId: null, sessionId: `~group:${id}` });
const wish = (text) => ({ notes: [{ kind: 'wish', text }] });

describe("the graph's block", () => {
  const lab = useLab();
  const linesOf = (block) => block.split('\n').slice(2, -1);

  it('marks what has ended or is to come, with its dates, and says since when the rest holds', async () => {
    await lab.learn(stating('user|works_at|Initech', { validFrom: '2009', validTo: '2012-06' }, 'user|likes|tea'));
    await lab.learn(
      stating('user|works_at|Acme', { validFrom: '2019' }, 'user|visits|Oslo', { validFrom: `${YEAR + 2}-05` }),
    );
    const lines = linesOf(await lab.block('Where did I work before?')).filter((line) => line !== '- user (person)');
    assert.deepEqual(
      lines.map((line) => line.replace(/2025-06-1\d/, 'DAY')),
      [
        '- No longer true: user works_at Initech (from 2009 until 2012-06)',
        `- Not yet true: user visits Oslo (from ${YEAR + 2}-05)`,
        '- user likes tea (known since DAY)',
        '- user works_at Acme (since 2019)',
      ],
    );
    for (const question of ['Wo habe ich früher gearbeitet?', 'Is Initech a good firm?'])
      assert.match(await lab.block(question), /No longer true/);
    assert.doesNotMatch(await lab.block('What is the weather like?'), /Initech/);
  });

  it('is empty when its budget does not even hold its frame', async () => {
    await lab.learn(stating('Boiler|heats|Cellar'));
    for (const budget of [0, 20, 100]) assert.equal(await lab.block('hello', { budget }), '');
    assert.match(await lab.block('hello', { budget: 400 }), /Boiler heats Cellar/);
  });

  it('gives earlier values only when they bear on the message', async () => {
    for (const properties of [
      { setpoint: 60, phone: '555' },
      { setpoint: 65, phone: null },
    ])
      await lab.learn({ entities: [{ name: 'Boiler', properties }] });
    assert.match(
      await lab.block('What is the setpoint of the boiler?'),
      /\{setpoint: 65 \(no longer true: 60 as of 2025-06-1\d\)\}/,
    );
    assert.match(await lab.block('What is the phone for the boiler?'), /\{phone: none now; setpoint: 65\}/);
    assert.match(await lab.block('Is the boiler on?'), /\{setpoint: 65\}/);
    assert.match(await lab.block('What was the old phone for the boiler?'), /phone: none now \(no longer true: 555/);
  });

  it('holds all of the kind that is asked for, and says that it is a part', async () => {
    for (const items of plant()) await lab.merge(items, { layer: AGENT_WIDE });
    const block = await lab.block('Which pumps are in Hall B?', { graphTool: true });
    const pumps = [...block.matchAll(/^- (P-\d+) located_in Hall B/gm)].map(([, name]) => name);
    assert.equal(pumps.filter((name) => block.includes(`- ${name} (pump)`)).length, 30);
    assert.match(linesOf(block).at(-1), /only a part.*memory_graph/);
    assert.doesNotMatch(await lab.block('Hello'), /memory_graph/);
    assert.doesNotMatch(await lab.block('Hello', { budget: 100_000 }), /only a part/);
  });

  it('holds the property that is asked for, however many come before it', async () => {
    const properties = {
      ...Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`field ${index}`, 'x'.repeat(30)])),
      warranty: 'until 2031',
    };
    await lab.merge({ entities: [{ name: 'Chiller', properties }] });
    const block = await lab.block('What is the warranty of the chiller?', { budget: 700 });
    assert.ok(block.length <= 700);
    assert.match(block, /warranty: until 2031[^]*only a part/);
  });

  it('finds an old event among many by its words and by what it is about', async () => {
    const event = (text, time, about) => ({ kind: 'event', text, time, about });
    await lab.learn({
      entities: [{ name: 'AHU 1' }],
      notes: [event('A bearing failed', '2020-03-04', ['AHU 1']), event('The roof leaked', '2019')],
    });
    await lab.learn({
      notes: Array.from({ length: 150 }, (_, index) => event(`Pallet ${index} was sent out of the yard`, '2025')),
    });
    assert.match(
      await lab.block('Any trouble with AHU 1?'),
      /- Event \(2020-03-04\): A bearing failed \(about AHU 1\)/,
    );
    assert.match(await lab.block('Is the roof leaking?'), /- Event \(2019\): The roof leaked/);
  });

  it('finds a Turkish name in the other case', async () => {
    await lab.merge(stating('IŞIK|status|BOZUK'));
    for (const items of plant()) await lab.merge(items);
    assert.match(await lab.block('ışık'), /IŞIK status BOZUK/);
  });

  it('tells two members of one name apart, without their ids', async () => {
    const layer = group('g');
    const [first, second] = ['id-one', 'id-two'].map((userId) => `Ann #${memberTag(userId)}`);
    await lab.learn(
      { ...stating('I|lives_in|Rome'), notes: [{ kind: 'event', text: 'The user broke a leg', about: ['user'] }] },
      { layer, userId: 'id-one', name: 'Ann' },
    );
    await lab.learn(stating('user|lives_in|Bern', `${first}|likes|tea`), { layer, userId: 'id-two', name: 'Ann' });
    const block = await lab.block('Where do I live?', { userId: 'id-two', layers: [layer, AGENT_WIDE] });
    for (const part of [
      `now is "${second}"`,
      `${first} lives_in Rome`,
      `${second} lives_in Bern`,
      `${first} likes tea`,
      `"the user" is ${first}): The user broke`,
    ]) {
      assert.ok(block.includes(part), `${part} in ${block}`);
    }
    assert.doesNotMatch(block, /id-one|id-two/);
  });

  it('reads fifty groups with no more queries than two, and says which a line is from', async () => {
    const groups = Array.from({ length: 50 }, (_, index) => group(`g${index}`));
    await lab.learn(stating('user|likes|tea'));
    for (const [index, layer] of groups.entries())
      await lab.learn(stating(`Room ${index}|has|Key ${index}`), { layer });
    const counted = async (layers) => {
      let queries = 0;
      const db = lab.storage.db.withPlugin({
        transformQuery: ({ node }) => node,
        transformResult: async ({ result }) => (queries++, result),
      });
      const block = await Object.create(lab, { storage: { value: { ...lab.storage, db } } }).block('Who has Key 1?', {
        layers,
        budget: 1000,
      });
      assert.match(block, /- In the group "g1": Room 1 has Key 1\b/);
      return queries;
    };
    assert.ok(
      (await counted([OWN, ...groups, AGENT_WIDE])) <= (await counted([OWN, ...groups.slice(0, 2), AGENT_WIDE])),
    );
    assert.doesNotMatch(await lab.block('Who has Key 1?', { layers: [groups[2], AGENT_WIDE] }), /Room 1|tea/);
  });

  describe('and wishes', () => {
    const wishesOf = async (userId, layers) =>
      (
        await readWishes(
          lab.storage,
          layers.map((layer) => layerIdOf(lab.graphOf(layer))),
          { userId, sessionId: 's' },
        )
      ).map(({ text }) => text);

    it("are the speaker's latest twenty, and reach nobody else in a shared layer", async () => {
      for (let index = 0; index < 22; index++) await lab.learn(wish(`Secret wish ${index}`), { layer: AGENT_WIDE });
      const own = await wishesOf('u', [AGENT_WIDE]);
      assert.deepEqual([own.length, own[0], own.at(-1)], [20, 'Secret wish 2', 'Secret wish 21']);
      assert.deepEqual([await wishesOf('v', [AGENT_WIDE]), await wishesOf(null, [AGENT_WIDE])], [[], []]);
      const related = (userId) =>
        relatedGraph(lab.storage, { graph: lab.graphOf(), speaker: { userId, name: null }, text: 'Secret wish' });
      assert.match(await related('u'), /- Wish: Secret wish 21/);
      assert.deepEqual(
        [
          await related('v'),
          await lab.block('Secret wish', { userId: 'v' }),
          (await lab.query({}, { userId: 'v' })).notes,
        ],
        ['', '', []],
      );
    });

    it('made in a group can be withdrawn in private', async () => {
      await lab.learn(wish('No emoji'), { layer: group('g') });
      assert.deepEqual(await wishesOf('u', [OWN, group('g')]), ['No emoji']);
      await lab.learn({ notes: [{ kind: 'wish', ends: 'No emoji' }] });
      assert.deepEqual(await wishesOf('u', [OWN, group('g')]), []);
    });
  });
});
