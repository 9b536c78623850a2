const assert = require('node:assert/strict');
const { tool } = require('#harness/http-flows');
const { extracting, linksOf, teach } = require('#support/graph-helpers');
const { hostileJson, hostileText, seeded } = require('#support/hostile-json');
const { callsTools, useAgent } = require('#support/use-rig');

describe('awkward text in an export', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('comes back the same, in ids, keys, values and messages', async () => {
    const flow = { memory: { scope: 'user', redactSecrets: false } };
    const random = seeded(11);
    await rig.reset(flow);
    for (let user = 0; user < 15; user++) {
      const ids = { userId: `u${hostileText(random, 5)}.`, sessionId: `s${hostileText(random, 5)}.` };
      const facts = Array.from({ length: 10 }, () => ({
        key: `k${hostileText(random, 5)}`,
        value: hostileJson(random),
      }));
      await rig.act('facts.set', facts, ids);
      await rig.act('messages.add', [{ role: 'user', text: `m${hostileText(random, 300)}` }], ids);
    }
    const exported = await rig.act('export', { all: true });
    assert.ok(exported.facts.length > 100);
    for (const content of [exported, JSON.stringify(exported, null, 1)]) {
      await rig.reset(flow);
      await rig.act('import', content);
      assert.deepEqual(await rig.act('export', { all: true }), exported);
    }
  });

  it('keeps apart two users whose ids look like keys, through a turn, a review and an import', async () => {
    const flow = {
      memory: { scope: 'user' },
      agent: { persistentMemoryEnabled: true, tools: ['buy'] },
      nodes: [tool('buy', { approval: true }, 'msg.payload = "bought"; return msg;')],
    };
    const [a, b] = ['a', 'b'].map((letter) => ({ userId: `sk-${letter.repeat(24)}` }));
    const buy = callsTools({ name: 'buy', input: {} });
    await rig.reset(flow);
    rig.server.script(extracting({}, (request) => (request.lastUser === 'I like coffee.' ? buy(request) : 'ok')));
    await teach(rig, 'I like tea.', a);
    await rig.say('I like coffee.', b);
    const [{ id }] = await rig.act('reviews.list');
    assert.equal((await rig.say(undefined, { review: { id, approved: true } })).agent.userId, b.userId);
    await rig.act('flush');
    const graphs = async () => [await linksOf(rig, a), await linksOf(rig, b)];
    assert.deepEqual(await graphs(), [['user likes tea'], ['user likes coffee']]);
    const exported = await rig.act('export', { all: true });
    await rig.reset(flow);
    await rig.act('import', exported);
    assert.deepEqual(await graphs(), [['user likes tea'], ['user likes coffee']]);
  });
});
