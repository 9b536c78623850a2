const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { functionNode } = require('#harness/http-flows');
const helpers = require('#support/meaning-helpers');
const { gate, useAgent } = require('#support/use-rig');

const { apart, byTopic, embedded, progressOf, said, storedVectors, topicVector, withMeaning } = helpers;
const ADA = { userId: 'ada' };
const ALLERGY = "I'm allergic to peanuts";
const STATUS_LOG = [
  { id: 'status', type: 'status', scope: ['agent'], wires: [['log']] },
  functionNode('log', 'node.log("status: " + msg.status.text);'),
];

describe('embedding in the background', () => {
  let rig;
  useAgent((started) => (rig = started));
  beforeEach(() => {
    rig.server.embed(byTopic);
    rig.server.embeddings.length = 0;
  });

  const found = async (query) => (await rig.act('recall', query, ADA)).map(({ text }) => text);
  const isDocument = ({ inputs }) => inputs[0].startsWith('passage: ');
  const embedding = { documentPrefix: 'passage: ' };

  it('catches up on what was stored before, shows how far it is, and holds up no turn', async () => {
    await rig.reset({ memory: { scope: 'user' } });
    assert.deepEqual(await progressOf(rig), { model: null, state: 'off', done: 0, total: 0 });
    const chat = Array.from({ length: 450 }, (_, n) => said(`Small talk ${n}`));
    await rig.act('messages.add', [...apart(ALLERGY), ...chat], ADA);
    const held = gate();
    rig.server.embed(async (request) => {
      if (request.inputs.includes('passage: Small talk 300')) await held;
      return byTopic(request);
    });
    await rig.deploy(withMeaning(rig, { embedding, nodes: STATUS_LOG }));
    await eventually(() => assert.match(rig.nodeRed.log(), /status: embedding: [1-9]\d* of 451/));
    assert.equal((await progressOf(rig)).state, 'working');
    assert.deepEqual((await rig.say('peanuts?', ADA)).agent.warnings, []);
    assert.match(rig.prompt.system, /allergic/);
    held.open();
    await embedded(rig, 453);
    assert.ok((await found('What can I eat?')).includes(ALLERGY));

    rig.server.embeddings.length = 0;
    await rig.nodeRed.restart();
    await embedded(rig, 453);
    assert.equal(rig.server.embeddings.flatMap(({ inputs }) => inputs).length, 1, 'only the probe of the size');
  });

  it("embeds again for another model, and never compares two models' vectors", async () => {
    await rig.reset(withMeaning(rig));
    await rig.act('messages.add', apart(ALLERGY, 'Nice weather'), ADA);
    await embedded(rig, 2);
    const held = gate();
    // What the first model says of peanuts, this one says of all else.
    rig.server.embed(async ({ inputs }) => {
      if (inputs.includes(ALLERGY)) await held;
      return inputs.map((text) => topicVector(text).reverse());
    });
    await rig.deploy(withMeaning(rig, { embedding: { model: 'other' } }));
    assert.deepEqual([await found('What can I eat?'), await found('Hello')], [[], []]);
    assert.deepEqual(await found('peanuts'), [ALLERGY]);
    held.open();
    await embedded(rig, 2);
    assert.deepEqual(await found('What can I eat?'), [ALLERGY]);
    assert.equal((await storedVectors(rig)).length, 2);
  });

  it('embeds again when a model of the same name comes back with another size', async () => {
    await rig.reset(withMeaning(rig));
    await rig.act('messages.add', apart(ALLERGY, 'Nice weather'), ADA);
    await embedded(rig, 2);
    rig.server.embed(({ inputs }) => inputs.map((text) => [...topicVector(text), 0]));
    await rig.say('Hello', ADA);
    await eventually(async () => assert.deepEqual(await found('What can I eat?'), [ALLERGY]));
  });

  it('follows a fact that changes or goes', async () => {
    await rig.reset(withMeaning(rig));
    const firstBytes = async () => (await storedVectors(rig)).map(({ vector }) => vector[0]);
    await rig.act('facts.set', { key: 'note', value: 'peanuts' }, ADA);
    await eventually(async () => assert.deepEqual(await firstBytes(), [127]));
    await rig.act('facts.set', { key: 'note', value: 'nothing' }, ADA);
    await eventually(async () => assert.deepEqual(await firstBytes(), [0]));
    await rig.act('facts.delete', { key: 'note' }, ADA);
    await eventually(async () => assert.deepEqual(await firstBytes(), []));
  });

  it('saves no vector of what was forgotten while the model read it', async () => {
    const [asked, held] = [gate(), gate()];
    rig.server.embed(async (request) => {
      if (request.inputs.includes(ALLERGY)) await (asked.open(), held);
      return byTopic(request);
    });
    await rig.reset(withMeaning(rig));
    await rig.act('messages.add', apart(ALLERGY), ADA);
    await asked;
    await rig.act('forget', ADA);
    held.open();
    await embedded(rig, 0);
    assert.deepEqual(await storedVectors(rig), []);
  });

  it('pauses while the server is down, says why, and goes on by itself', async () => {
    rig.server.embed(() => ({ status: 401, error: 'Wrong key' }));
    await rig.reset(withMeaning(rig, { nodes: STATUS_LOG }));
    await rig.act('messages.add', apart(ALLERGY), ADA);
    await eventually(async () => assert.match((await progressOf(rig)).cause, /Wrong key/));
    await eventually(() => assert.match(rig.nodeRed.log(), /status: embedding paused/));
    rig.server.embed(byTopic);
    await embedded(rig, 1);
  });

  it('cuts a text that is too long, and passes over one that the server cannot take', async () => {
    rig.server.embed((request) => {
      const { inputs } = request;
      if (!isDocument(request)) return byTopic(request);
      if (inputs.some(({ length }) => length > 300))
        return { status: 400, error: 'the input length exceeds the context length' };
      return inputs.map((text) => (/NaN/.test(text) ? [NaN] : /size/.test(text) ? [1, 0] : topicVector(text)));
    });
    await rig.reset(withMeaning(rig, { embedding }));
    const texts = [`The boiler ${'lorem '.repeat(200)}`, 'It gives NaN', 'Another size', ALLERGY];
    await rig.act('messages.add', apart(...texts), ADA);
    await embedded(rig, 4);
    assert.match((await found('So cold'))[0], /^The boiler/);
    assert.deepEqual(await found('What can I eat?'), [ALLERGY]);
    assert.equal((await found('NaN'))[0], 'It gives NaN');
    assert.match(rig.nodeRed.log(), /refused a text, which is found by its words alone/);
  });
});
