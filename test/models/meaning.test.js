const assert = require('node:assert/strict');
const { apart, embedded, recalledBlock, storedVectors, withMeaning } = require('#support/meaning-helpers');
const { useAgent } = require('#support/use-rig');
const { useRealServer } = require('./support/use-real-server');

const ADA = { userId: 'ada' };
const ALLERGY = "I'm allergic to peanuts";
const TEXTS = [ALLERGY, 'My parrot is called Kiwi', 'The train to Graz leaves at nine', 'Our boiler leaks'];

const ROUTES = [
  { server: 'llama.cpp', provider: 'openai-compatible', path: '/v1' },
  { server: 'ollama', provider: 'ollama', path: '' },
];

for (const { server, provider, path } of ROUTES) {
  describe(`embedding on ${server}`, () => {
    const real = useRealServer({ server, model: 'all-minilm' });
    let rig;
    useAgent((started) => (rig = started));

    async function start(texts) {
      await rig.reset(
        withMeaning(rig, { embedding: { provider, baseUrl: real.server.url + path, model: 'all-minilm' } }),
      );
      await rig.act('messages.add', apart(...texts), ADA);
      await embedded(rig, texts.length);
    }

    it('finds what shares no word with the question', async () => {
      await start(TEXTS);
      const answers = {
        "What can't I eat?": ALLERGY,
        'Do I have a pet?': TEXTS[1],
        'Should I ring a plumber?': TEXTS[3],
      };
      for (const [query, text] of Object.entries(answers))
        assert.equal((await rig.act('recall', query, ADA))[0].text, text);
      assert.deepEqual((await rig.say("What can't I eat?", ADA)).agent.warnings, []);
      assert.match(recalledBlock(rig), /peanuts/);
    });

    it('embeds a text of more tokens than the model reads', async () => {
      await start(['中国人大会'.repeat(300)]);
      assert.equal((await storedVectors(rig))[0].vector.length, 384);
    });
  });
}

// Ollama has no route for reranking.
describe('reranking on llama.cpp', () => {
  const real = useRealServer({ server: 'llama.cpp', model: 'ms-marco-minilm' });
  let rig;
  useAgent((started) => (rig = started));

  it('lifts the answer over what only shares its words', async () => {
    const answer = 'My sister has her home in Graz, in Austria, and has lived there for years';
    const texts = [answer, 'Live music, sister!', 'My sister likes live football on television'];
    const place = async () =>
      (await rig.act('recall', 'Where does my sister live?', ADA)).findIndex(({ text }) => text === answer);
    await rig.reset({ memory: { scope: 'user' } });
    await rig.act('messages.add', apart(...texts), ADA);
    const before = await place();
    const rerank = { baseUrl: `${real.server.url}/v1`, model: 'ms-marco-minilm' };
    await rig.deploy(withMeaning(rig, { rerank, memory: { embeddingModel: '' } }));
    assert.ok((await place()) < before);
    assert.doesNotMatch(rig.nodeRed.log(), /not reranked/);
  });
});
