const assert = require('node:assert/strict');
const { agent } = require('#harness/http-flows');
const { eventually } = require('#harness/eventually');
const { extracting } = require('#support/graph-helpers');
const { apart, byTopic, embedded, recalledBlock, storedVectors, withMeaning } = require('#support/meaning-helpers');
const { callsTools, useAgent } = require('#support/use-rig');

const ADA = { userId: 'ada' };
const ALLERGY = "I'm allergic to peanuts";
const QUESTION = "What can't I eat?";

describe('recall by meaning', () => {
  let rig;
  useAgent((started) => (rig = started));

  async function start(changes) {
    rig.server.embed(byTopic);
    rig.server.rerank();
    rig.server.embeddings.length = rig.server.reranks.length = 0;
    await rig.reset(withMeaning(rig, changes));
    await rig.act('messages.add', apart(ALLERGY, 'My parrot is called Kiwi', 'Nice weather'), ADA);
    await embedded(rig, 3);
  }
  const found = async (query, msg = ADA) => (await rig.act('recall', query, msg)).map(({ text }) => text);
  const warningsOf = async (text) => (await rig.say(text, ADA)).agent.warnings.join('\n');

  it('finds what shares no word with the question, for the turn, the actions and nobody else', async () => {
    await start();
    assert.deepEqual(await found(QUESTION), [ALLERGY]);
    assert.deepEqual(await found(QUESTION, { userId: 'bo' }), []);
    assert.match(await rig.act('context', QUESTION, ADA), /peanuts/);
    assert.equal(await warningsOf(QUESTION), '');
    assert.match(recalledBlock(rig), /peanuts/);
  });

  it('puts first what matches in both ways, and keeps what matches in one', async () => {
    await start();
    await rig.act('messages.add', apart('Kiwi is a fruit', 'The parrot sleeps'), ADA);
    await embedded(rig, 5);
    const [best, ...others] = await found('Which pet is Kiwi?');
    assert.equal(best, 'My parrot is called Kiwi');
    assert.deepEqual(others.sort(), ['Kiwi is a fruit', 'The parrot sleeps']);
  });

  it("sends the model's prefixes, on Ollama's own route too", async () => {
    const prefixes = { queryPrefix: 'query: ', documentPrefix: 'passage: ' };
    await start({ embedding: { provider: 'ollama', baseUrl: rig.server.origin, ...prefixes } });
    assert.deepEqual(await found(QUESTION), [ALLERGY]);
    const inputs = rig.server.embeddings.flatMap((request) => request.inputs);
    assert.ok(inputs.includes(`passage: ${ALLERGY}`));
    assert.equal(inputs.at(-1), `query: ${QUESTION}`);
  });

  it('sends neither server a secret', async () => {
    await start({ rerank: {} });
    await rig.say('Kiwi, weather, and the key sk-abcdefghijklmnopqrstuvwxyz012345', ADA);
    await embedded(rig, 5);
    assert.equal(rig.server.reranks.length, 1);
    assert.doesNotMatch(JSON.stringify([rig.server.embeddings, rig.server.reranks]), /abcdefghij/);
  });

  it('asks no server with no embedding model', async () => {
    rig.server.embeddings.length = 0;
    await rig.reset(withMeaning(rig, { memory: { embeddingModel: '' } }));
    await rig.say(ALLERGY, ADA);
    assert.deepEqual(await found(QUESTION), []);
    assert.deepEqual(rig.server.embeddings, []);
  });

  it('keeps the fact that bears on the message when not all fit', async () => {
    await start();
    await rig.act('facts.set', { key: 'allergy', value: 'peanuts' }, ADA);
    for (let n = 0; n < 12; n++) await rig.act('facts.set', { key: `note_${n}`, value: 'lorem '.repeat(600) }, ADA);
    await embedded(rig, 16);
    await rig.say('Hello', ADA);
    assert.doesNotMatch(rig.prompt.system, /allergy \(/);
    await rig.say(QUESTION, ADA);
    assert.match(rig.prompt.system, /allergy \(\w+\): peanuts/);
  });

  it('lets the model search messages, facts, notes and documents', async () => {
    await start({ agent: { persistentMemoryEnabled: true, learn: false } });
    await rig.act('facts.set', { key: 'avoids', value: 'peanut oil' }, ADA);
    await rig.act('graph.merge', { notes: [{ kind: 'event', text: 'Peanuts caused a rash', time: '2024-03' }] }, ADA);
    await rig.act('documents.add', { name: 'menu.txt', content: 'The satay has peanuts.' });
    await embedded(rig, 6);
    rig.server.script(callsTools({ name: 'memory_search', input: { query: QUESTION } }));
    const [message, ...others] = JSON.parse((await rig.say('Remind me', ADA)).payload);
    assert.equal(message.text, ALLERGY);
    assert.deepEqual(others, [
      { fact: 'avoids', value: 'peanut oil' },
      { note: 'Peanuts caused a rash', time: '2024-03' },
      { document: 'menu.txt', text: 'The satay has peanuts.' },
    ]);
  });

  it('gives a turn the entities, notes and passages that its message means', async () => {
    await start({ agent: { persistentMemoryEnabled: true, learn: false, memoryBudget: 500 } });
    const wanted = { source: 'Boiler', type: 'serviced_by', target: 'Huber' };
    await rig.act(
      'graph.merge',
      { relationships: [wanted], notes: [{ kind: 'event', text: 'The boiler was bled' }] },
      ADA,
    );
    const others = Array.from({ length: 30 }, (_, n) => n);
    const relationships = others.map((n) => ({ source: `Lamp ${n}`, type: 'hangs_in', target: 'Hall' }));
    await rig.act(
      'graph.merge',
      { relationships, notes: others.map((n) => ({ kind: 'event', text: `Bulb ${n} blew` })) },
      ADA,
    );
    await rig.act('documents.add', [
      { name: 'heating.txt', content: 'Reset the boiler with the red button.' },
      { name: 'lamps.txt', content: 'Use warm white bulbs.' },
    ]);
    await embedded(rig, 3 + 33 + 31 + 2);
    await rig.say('It is so cold', ADA);
    for (const text of ['serviced_by Huber', 'was bled', 'red button'])
      assert.ok(rig.prompt.system.includes(text), text);
    assert.doesNotMatch(rig.prompt.system, /warm white/);
  });

  it('takes the vectors of a forgotten user, and of nobody else', async () => {
    await start({ agent: { persistentMemoryEnabled: true, learn: false } });
    await rig.act('facts.set', { key: 'allergy', value: 'peanuts' }, ADA);
    await rig.act('graph.merge', { entities: [{ name: 'Kiwi', type: 'parrot' }] }, ADA);
    await rig.act('messages.add', apart('The boiler leaks'), { userId: 'bo' });
    await embedded(rig, 6);
    // With no embedding model any more, nothing but forget itself can take them.
    await rig.deploy({ memory: { scope: 'user' } });
    await rig.act('forget', ADA);
    assert.equal((await storedVectors(rig)).length, 1);
    await rig.deploy(withMeaning(rig));
    assert.deepEqual(await found('It is cold', { userId: 'bo' }), ['The boiler leaks']);
  });

  it("takes the vectors of what a forgotten user taught another agent's graph", async () => {
    const owner = agent('owner', { memoryShares: [{ peerCanvasNodeId: 'agent', permission: 'write' }] });
    const ownerVectors = async () => (await storedVectors(rig)).filter((row) => row.agent_id === 'owner');
    await start({ nodes: [owner] });
    rig.server.script(extracting());
    await rig.say('I like parrots.', ADA);
    await eventually(async () => assert.equal((await ownerVectors()).length, 1));
    await rig.deploy({ memory: { scope: 'user' }, nodes: [owner] });
    await rig.act('forget', ADA);
    assert.deepEqual(await ownerVectors(), []);
  });

  const BAD_ANSWERS = {
    'too few vectors': [() => ({ raw: '{"data":[]}' }), /wrong number of vectors/],
    'too many vectors': [() => [[1], [1]], /wrong number of vectors/],
    'NaN, as JSON carries it': [() => [[1, NaN, 0, 0, 0]], /other than numbers/],
    'a bare NaN': [() => ({ raw: '{"data":[{"embedding":[NaN]}]}' }), /JSON/],
    'nothing but zeros': [() => [[0, 0, 0, 0, 0]], /is empty/],
    'a vector of another size': [() => [[1, 0]], /different sizes/],
    'an error': [() => ({ status: 503, error: 'loading' }), /loading/],
  };
  for (const [name, [answer, cause]] of Object.entries(BAD_ANSWERS)) {
    it(`goes on by words, with a warning, when the server answers with ${name}`, async () => {
      await start();
      rig.server.embed(answer);
      const warnings = await warningsOf('Who is Kiwi?');
      assert.match(warnings, /by words alone/);
      assert.match(warnings, cause);
      assert.match(recalledBlock(rig), /called Kiwi/);
    });
  }

  it('waits two seconds for a slow server, and then not again for each turn', async () => {
    await start();
    rig.server.embed(() => ({ hang: true }));
    assert.match(await warningsOf('Who is Kiwi?'), /no answer within 2 s/);
    assert.match(await warningsOf('And the weather?'), /no answer within 2 s/);
    assert.match(recalledBlock(rig), /Nice weather/);
    assert.ok(!rig.server.embeddings.some(({ inputs }) => inputs.length === 1 && inputs[0] === 'And the weather?'));
  });

  it('sends less of a message that is too long for the model', async () => {
    await start();
    const tooLong = {
      status: 500,
      error: 'input (900 tokens) is too large to process. increase the physical batch size',
    };
    rig.server.embed((request) => (request.inputs[0].length > 500 ? tooLong : byTopic(request)));
    assert.equal(await warningsOf(`${'lorem '.repeat(1000)}${QUESTION}`), '');
    assert.match(recalledBlock(rig), /peanuts/);
  });

  describe('with a reranking model', () => {
    const DAYS = ['Tea on Monday', 'Tea on Tuesday', 'Tea on Friday', 'Tea on Sunday'];

    it('lifts what it prefers, and is not shown what the history holds', async () => {
      await start({ rerank: {} });
      await rig.act('messages.add', apart(...DAYS), ADA);
      await embedded(rig, 7);
      rig.server.rerank(({ documents }) => documents.map((_, place) => -place));
      const before = await found('tea');
      rig.server.rerank(({ documents }) => documents.map((text, place) => (text === before[1] ? 9 : place)));
      assert.equal((await found('tea'))[0], before[1]);

      await rig.say('Tea at noon', ADA);
      await rig.say('Tea again', ADA);
      const { documents } = rig.server.reranks.at(-1);
      assert.ok(documents.includes('Tea on Monday') && !documents.includes('Tea at noon'));
    });

    it('costs a warning and no more when it fails', async () => {
      await start({ rerank: {} });
      await rig.act('messages.add', apart(...DAYS), ADA);
      for (const answer of [() => [1], ({ documents }) => documents.map(() => NaN), () => ({ status: 404 })]) {
        rig.server.rerank(answer);
        assert.match(await warningsOf('Tea?'), /was not reranked/);
        assert.match(recalledBlock(rig), /Tea on Monday/);
      }
    });
  });
});
