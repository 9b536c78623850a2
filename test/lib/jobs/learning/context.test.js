const assert = require('node:assert/strict');
const { action, agent: agentNode, exposed, model } = require('#harness/http-flows');
const {
  extracting,
  isExtraction,
  linksOf,
  messageIn,
  query,
  stating,
  teach,
  triple,
} = require('#support/graph-helpers');
const { gate, useAgent } = require('#support/use-rig');

describe('what the extractor is given', () => {
  let rig;
  useAgent((started) => (rig = started));

  async function start(script = extracting(), { agent, ...more } = {}) {
    await rig.reset({ agent: { persistentMemoryEnabled: true, ...agent }, action: { learn: true }, ...more });
    rig.server.script(script);
  }
  const extractions = () => rig.server.requests.filter(isExtraction);
  const earlierIn = ({ lastUser }) => /<earlier>\n(.*)\n<\/earlier>/s.exec(lastUser)?.[1].split('\n') ?? [];
  const said = (...texts) => texts.map((text, index) => ({ role: index % 2 ? 'assistant' : 'user', text }));

  it('is enough to understand a short answer', async () => {
    const answer = { relationships: [triple('user|allergic_to|Nuts', { evidence: 'Yes, a bad one' })] };
    await start(extracting({ 'Yes, a bad one.': answer }, () => 'Do you have a nut allergy?'));
    for (const text of ['Suggest a cake.', 'Yes, a bad one.']) await teach(rig, text);
    assert.deepEqual(earlierIn(extractions()[1]), ['user: Suggest a cake.', 'assistant: Do you have a nut allergy?']);
    assert.deepEqual(await linksOf(rig), ['user allergic_to Nuts']);
  });

  it('is the two turns before, and none that came later or in another session', async () => {
    await start();
    await teach(rig, 'elsewhere', { sessionId: 'other' });
    await rig.act('messages.add', said('1', 'a', '2', 'b', '3', 'c', '4', 'd', '5'));
    await rig.act('flush');
    const before = (text) => earlierIn(extractions().find((request) => messageIn(request) === text));
    assert.deepEqual(before('1'), []);
    assert.deepEqual(before('4'), ['user: 2', 'assistant: b', 'user: 3', 'assistant: c']);
  });

  it("marks another person's words, and under User scope leaves them out", async () => {
    for (const [scope, expected] of Object.entries({
      session: ['someone else (Ann): Hi', 'assistant: ok'],
      user: [],
    })) {
      await start(extracting(), { memory: { scope } });
      await teach(rig, 'Hi', { sessionId: 'room', userId: 'a', userName: 'Ann' });
      await teach(rig, 'Me too', { sessionId: 'room', userId: 'b' });
      assert.deepEqual(earlierIn(extractions()[1]), expected);
    }
  });

  it('holds nothing of a person who was forgotten while the job waited', async () => {
    const held = gate();
    await start(async (request) => (messageIn(request) === 'First' && (await held), extracting()(request)));
    await rig.say('First', { sessionId: 'room', userId: 'b' });
    await rig.say('My secret', { sessionId: 'room', userId: 'a' });
    await rig.say('Last', { sessionId: 'room', userId: 'b' });
    await rig.act('forget', { userId: 'a' });
    assert.doesNotMatch(JSON.stringify(await query(rig, 'select payload from _am_jobs')), /My secret/);
    held.open();
    await rig.act('flush');
    assert.deepEqual(earlierIn(extractions().at(-1)), ['user: First', 'assistant: ok']);
  });

  it('is a long message in pieces, up to a limit that is warned of', async () => {
    await start();
    const filler = (chars) => 'So it goes on. '.repeat(chars / 15);
    await teach(rig, `I like tea. ${filler(39_000)}I like figs. ${filler(3_000)}I like ham.`);
    assert.deepEqual(await linksOf(rig), ['user likes figs', 'user likes tea']);
    const warnings = await rig.act('events.list', { method: 'agent.warning' });
    assert.match(warnings[0].content.message, /first 40,000 characters/);
  });

  it("fits the background model's window", async () => {
    const nodes = [model(rig.server.url, { id: 'small', maxPromptChars: 7_500 })];
    await start(extracting(), { agent: { backgroundModel: 'small' }, nodes });
    await teach(rig, `${'So it goes on. '.repeat(200)}I like figs.`);
    assert.deepEqual(await linksOf(rig), ['user likes figs']);
    for (const { body } of extractions())
      assert.ok(JSON.stringify([body.messages, body.response_format]).length < 7_500);
  });

  it('has the instruction and the vocabulary, and what lies outside that is dropped and counted', async () => {
    const answer = {
      entities: [
        { name: 'P1', type: 'Pump' },
        { name: 'Sam', type: 'other' },
      ],
      ...stating('P1|located at|Hall B', 'P1|feeds|Hall B', 'Sam|located_in|Hall B'),
    };
    const agent = { learnInstruction: 'Machines only.', entityTypes: 'Pump, hall', relationTypes: 'Located in' };
    await start(extracting({ 'Sam put P1 in Hall B': answer }), { agent });
    await teach(rig, 'Sam put P1 in Hall B');
    const [{ system, body }] = extractions();
    assert.match(system, /entity types: pump, hall\..*relationship types: located_in\..*Machines only\.$/s);
    const { relationships } = body.response_format.json_schema.schema.properties;
    assert.deepEqual(relationships.items.properties.type.enum, ['located_in', 'other']);
    assert.deepEqual(await linksOf(rig), ['P1 located_in Hall B']);
    assert.equal((await rig.act('events.list', { method: 'graph.merge' }))[0].content.droppedCount, 3);
  });

  it("has the owner's vocabulary when the graph is shared", async () => {
    const memoryShares = [{ peerCanvasNodeId: 'peer', permission: 'write', allowAnonymous: true }];
    const peer = [agentNode('peer', { relationTypes: 'likes' }), exposed('/peer', 'peer')];
    const nodes = [...peer, action('peer-action', { agent: 'peer' }), exposed('/peer-memory', 'peer-action')];
    await start(extracting(), { agent: { relationTypes: 'works_at', memoryShares }, nodes });
    await rig.say('I work at Acme. I like tea.', {}, '/peer');
    await rig.act('flush', {}, {}, '/peer-memory');
    assert.deepEqual(await linksOf(rig), ['user works_at Acme']);
  });
});
