const assert = require('node:assert/strict');
const { tool } = require('#harness/http-flows');
const { callsTools, useAgent } = require('#support/use-rig');

describe('the layout of a prompt', () => {
  let rig;
  useAgent((started) => (rig = started));

  const last = () => rig.server.requests.at(-1);
  const texts = () => last().messages.map(({ text }) => text);
  const exchange = (text) => [
    { role: 'user', text },
    { role: 'assistant', text: 'ok' },
  ];

  describe('for a cache', () => {
    it('keeps its start, and sends what changes with the latest message only', async () => {
      await rig.reset({ model: { promptCache: true }, agent: { persistentMemoryEnabled: true, learn: false } });
      await rig.act('facts.set', { key: 'drink', value: 'tea' });
      await rig.say('First');
      const { system } = last();
      await rig.act('graph.merge', { relationships: [{ source: 'Pump', type: 'feeds', target: 'Tank' }] });
      await rig.say('Second');
      assert.equal(last().system, system);
      assert.match(system, /- drink \(fact\): tea/);
      assert.deepEqual(texts().slice(0, 2), ['First', 'ok']);
      assert.match(
        texts()[2],
        /^<context>\n<graph>[^]*Pump feeds Tank[^]*Current date and time: .*\n<\/context>\s+Second$/,
      );
    });

    it('lets Last N grow by half before it drops back, also across a restart', async () => {
      await rig.reset({ model: { promptCache: true }, agent: { contextSize: 8 } });
      const sizes = [];
      for (let turn = 0; turn < 12; turn += 1) {
        if (turn === 8) await rig.nodeRed.restart();
        await rig.say(`Turn ${turn}`);
        sizes.push(texts().length - 1);
      }
      assert.deepEqual(sizes, [0, 2, 4, 6, 8, 10, 12, 8, 10, 12, 8, 10]);
    });

    it('moves the start of a full prompt seldom', async () => {
      await rig.reset({ model: { promptCache: true, maxPromptChars: 6_000 }, agent: { context: 'full' } });
      const starts = [];
      for (let turn = 0; turn < 24; turn += 1) {
        await rig.say(`Turn ${turn} `.padEnd(500, '.'));
        if (turn > 0) starts.push(texts()[0]);
        assert.ok(last().system.length + texts().join('').length <= 6_000);
      }
      assert.ok(new Set(starts).size <= 5, `${new Set(starts).size} starts`);
    });
  });

  it('lets user and assistant take turns, whatever a flow has added', async () => {
    await rig.reset();
    const added = ['assistant', 'assistant', 'user', 'user'].map((role, index) => ({ role, text: `m${index}` }));
    await rig.act('messages.add', added);
    await rig.say('Now');
    assert.deepEqual(
      last().messages.map(({ role }) => role),
      ['user', 'assistant', 'user'],
    );
    assert.deepEqual(texts().slice(1), ['m0\n\nm1', 'm2\n\nm3\n\nNow']);
  });

  it('marks a long gap between messages', async () => {
    await rig.reset();
    const at = (time, text) => exchange(text).map((message) => ({ ...message, time }));
    await rig.act('messages.add', [
      ...at('2024-03-01T12:00', 'a'),
      ...at('2024-03-01T14:00', 'b'),
      ...at('2024-03-04T14:00', 'c'),
    ]);
    await rig.say('d');
    assert.deepEqual(texts().slice(0, 6), ['a', 'ok', 'b', 'ok', '[3 days later, on 2024-03-04]\nc', 'ok']);
    assert.match(texts()[6], /^\[\d+ days later, on [\d-]{10}\]\nd$/);
  });

  it("cuts a tool's result to fit, with a marker, and keeps the facts", async () => {
    const nodes = [tool('dump', {}, "msg.payload = 'line\\n'.repeat(6000); return msg;")];
    await rig.reset({ model: { maxPromptChars: 8_000 }, agent: { tools: ['dump'] }, nodes });
    await rig.act('facts.set', { key: 'drink', value: 'tea' });
    rig.server.script(({ last: { role } }) => (role === 'tool' ? 'ok' : { toolCalls: [{ name: 'dump', input: {} }] }));
    const { agent } = await rig.say('Dump it');
    assert.ok(last().system.length + texts().join('').length <= 8_000);
    assert.match(texts().at(-1), /^(line\n){1000,}[^]*\[cut: [\d,]+ more characters\]$/);
    assert.match(last().system, /drink/);
    assert.match(agent.warnings[0], /the end of a tool's result/);
    rig.server.script(() => 'ok');
    await rig.say('Thanks');
    assert.equal(texts()[0], 'Dump it');
  });

  it('recalls a turn that long tool arguments have pushed out', async () => {
    await rig.reset({ model: { maxPromptChars: 6_000 }, agent: { recallEnabled: true, memoryBudget: 600 } });
    await rig.act('messages.add', exchange('The gate code word is marigold.'));
    const write = callsTools({ name: 'memory_write', input: { key: '__x', value: 'x'.repeat(3_000) } });
    rig.server.script(write);
    for (const text of ['One', 'Two']) await rig.say(text);
    rig.server.script(() => 'ok');
    await rig.say('What is the gate code word?');
    assert.doesNotMatch(texts().join(), /marigold/);
    assert.match(last().system, /marigold/);
  });
});
