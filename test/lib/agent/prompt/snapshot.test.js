const assert = require('node:assert/strict');
const { callsTools, useAgent } = require('#support/use-rig');

const ANN = { userId: 'ann', sessionId: 'now' };
const PUMPS = Array.from({ length: 200 }, (_, n) => ({ source: `Pump ${n}`, type: 'feeds', target: `Tank ${n}` }));
const SECRET = 'The gate code word is marigold.';

describe("an earlier turn's memory in a prompt that is laid out for a cache", () => {
  let rig;
  useAgent((started) => (rig = started));

  const last = () => rig.server.requests.at(-1);
  const latest = () => last().messages.findLast(({ role }) => role === 'user').text;
  const whole = () => JSON.stringify(last().body);

  async function begin({ model, agent } = {}) {
    await rig.reset({
      model: { promptCache: true, ...model },
      memory: { scope: 'user' },
      agent: { persistentMemoryEnabled: true, learn: false, recallEnabled: true, ...agent },
    });
    await rig.act('graph.merge', { relationships: PUMPS }, ANN);
    await rig.act('facts.set', { key: 'drink', value: 'tea' }, ANN);
    await rig.act('messages.add', [{ role: 'user', text: SECRET }], { ...ANN, sessionId: 'before' });
    await rig.say('What is the gate code word, and what does Pump 7 feed?', ANN);
    for (const held of [/marigold/, /Pump 7 feeds Tank 7\b/, /drink \(fact\): tea/]) assert.match(last().system, held);
    return last().system;
  }

  it('stays in the system message, and only what is new travels with the latest message', async () => {
    const system = await begin();
    assert.doesNotMatch(latest(), /feeds/);
    const absent = PUMPS.find(({ source }) => !system.includes(`${source} `));
    await rig.act('facts.set', { key: 'pet', value: 'cat' }, ANN);
    await rig.say(`And ${absent.source}?`, ANN);
    assert.equal(last().system, system);
    assert.match(latest(), new RegExp(`${absent.source} feeds[^]*pet \\(fact\\): cat`));
    const entries = `${system}\n${latest()}`.split('\n').filter((line) => line.startsWith('- '));
    assert.equal(new Set(entries).size, entries.length);
  });

  it('stays when a tool adds a fact, and loses one that a tool changes', async () => {
    const system = await begin();
    rig.server.script(callsTools({ name: 'memory_write', input: { key: 'pet', value: 'cat' } }));
    await rig.say('I have a cat.', ANN);
    assert.equal(last().system, system);
    rig.server.script(callsTools({ name: 'memory_write', input: { key: 'drink', value: 'coffee' } }));
    await rig.say('I have changed my habits.', ANN);
    assert.match(whole(), /drink \(fact\): coffee/);
    assert.doesNotMatch(whole(), /\(fact\): tea/);
  });

  const changes = {
    'a deleted fact': [() => rig.act('facts.delete', { key: 'drink' }, ANN), /\(fact\): tea/],
    'a retracted relationship': [
      () => rig.act('graph.merge', { retractions: [{ ...PUMPS[7], wrong: true }] }, ANN),
      /Pump 7 feeds Tank 7\b/,
    ],
    'a forgotten session': [() => rig.act('forget', { sessionId: 'before' }), /marigold/],
  };
  for (const [what, [change, gone]] of Object.entries(changes)) {
    it(`holds nothing of ${what} in the next turn`, async () => {
      await begin();
      await rig.say('Nice weather.', ANN);
      assert.match(last().system, gone);
      await change();
      await rig.say('Good night.', ANN);
      assert.doesNotMatch(whole(), gone);
    });
  }

  it('reaches no other user', async () => {
    await begin();
    await rig.say('Hello. '.repeat(400), { userId: 'bob', sessionId: 'now' });
    assert.doesNotMatch(whole(), /marigold|Pump|\(fact\): tea/);
  });

  it('is taken anew when the window moves', async () => {
    await begin({ agent: { contextSize: 4 } });
    await rig.act('facts.set', { key: 'pet', value: 'cat' }, ANN);
    const isInSystem = [];
    for (const text of ['One', 'Two', 'Three', 'Four']) {
      await rig.say(text, ANN);
      isInSystem.push(last().system.includes('pet (fact)'));
    }
    assert.deepEqual(isInSystem, [false, false, false, true]);
  });

  it('gives way, with no warning, where the prompt has no room for it', async () => {
    const system = await begin({ model: { maxPromptChars: 6_000 } });
    const room = 6_000 - system.length - latest().length;
    const { agent } = await rig.say('Hm'.padEnd(room + 50, '.'), ANN);
    assert.doesNotMatch(whole(), /marigold/);
    assert.deepEqual(agent.warnings, []);
  });
});
