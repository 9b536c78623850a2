const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { agent, tool } = require('#harness/http-flows');
const { extracting, linksOf } = require('#support/graph-helpers');
const { pay, paymentsIn, payTool, unanswered } = require('#support/review-helpers');
const { call, shapeOf } = require('#support/tool-helpers');
const { assertError, callsTools, isExtraction, useRig } = require('#support/use-rig');

describe('a Node-RED that is killed', () => {
  let rig;
  useRig((started) => (rig = started));

  async function crash() {
    await rig.nodeRed.kill();
    await rig.nodeRed.restart();
  }

  it('loses no answered turn to kill -9 under load', async () => {
    await rig.reset();
    const answered = new Map();
    let total = 0;
    const sessions = Array.from({ length: 20 }, async (_, session) => {
      answered.set(session, []);
      for (let turn = 0; turn < 500; turn += 1) {
        const reply = await rig.send(`turn ${turn}`, { sessionId: session }).catch(() => null);
        if (!reply) return;
        answered.get(session).push(reply.agent.runId);
        if (++total === 150) await rig.nodeRed.kill();
      }
    });
    await Promise.all(sessions);
    await rig.nodeRed.restart();
    for (const [sessionId, runIds] of answered) {
      const stored = await rig.act('events.list', { method: 'agent.response', limit: 1000 }, { sessionId });
      assert.deepEqual(stored.map(({ runId }) => runId).slice(0, runIds.length), runIds);
    }
    if (rig.storage.engine === 'sqlite') {
      const database = require('better-sqlite3')(rig.storage.file, { readonly: true });
      assert.equal(database.pragma('integrity_check', { simple: true }), 'ok');
      database.close();
    }
  });

  it('merges an extraction once after a kill between reply and merge', async () => {
    await rig.reset({ agent: { persistentMemoryEnabled: true } });
    rig.server.script((request) => (isExtraction(request) ? { hang: true } : 'ok'));
    await rig.say('I work at Acme.');
    await rig.server.waitFor(isExtraction);
    await rig.nodeRed.kill();
    rig.server.script(extracting());
    await rig.nodeRed.restart();
    assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
    assert.deepEqual(await linksOf(rig), ['user works_at Acme']);
    assert.equal((await rig.act('events.list', { method: 'graph.merge' })).length, 1);
  });

  it('has a running tool call replayed as interrupted', async () => {
    const flow = { agent: { tools: ['slow'] }, nodes: [tool('slow', {}, 'return null;')] };
    await rig.reset(flow);
    rig.server.script(callsTools(call('slow')));
    const first = rig.send('Go').catch(() => {});
    await eventually(async () => assert.equal((await rig.act('events.list', { method: 'tool.request' })).length, 1));
    await crash();
    await first;
    rig.server.script(() => 'ok');
    await rig.say('Next');
    assert.match(
      shapeOf(rig.prompt.messages).join('\n'),
      /^user: Go\nslow\ntool: The call was interrupted.*\nassistant: .*\nuser: Next$/,
    );
  });

  describe('reviews', () => {
    const runs = () => paymentsIn(rig);
    const answer = (review) => rig.post('/chat', { review });

    for (const approved of [true, false]) {
      it(`raised in a sub-agent survive kill -9, and extraction waits for them (approved: ${approved})`, async () => {
        const graph = { persistentMemoryEnabled: true };
        await rig.reset({
          agent: { ...graph, subAgents: ['cashier'] },
          nodes: [agent('cashier', { ...graph, tools: ['pay'] }), payTool()],
        });
        rig.server.script((request) => {
          if (isExtraction(request)) return '{}';
          return callsTools(
            request.tools.includes('pay') ? pay(7) : { name: 'cashier', input: { message: 'Settle it' } },
          )(request);
        });
        const { id } = (await rig.say('Pay')).review;
        await crash();
        assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
        assert.equal(rig.server.requests.filter(isExtraction).length, 0);

        assert.match((await answer({ id, approved })).payload, approved ? /^paid 7$/ : /refused/);
        assertError(await answer({ id, approved: true }), 'review-not-found');
        await rig.act('flush');
        assert.equal(rig.server.requests.filter(isExtraction).length, 2);
        assert.equal(runs(), Number(approved));
      });
    }

    it('never run an approved tool again after a crash in the middle', async () => {
      await rig.reset({ agent: { tools: ['pay'] }, nodes: [payTool('return null;')] });
      rig.server.script(callsTools(pay(1)));
      const { id } = (await rig.say('Pay')).review;
      answer({ id, approved: true }).catch(() => {});
      await eventually(() => assert.equal(runs(), 1));
      await crash();
      assertError(await answer({ id, approved: true }), 'review-not-found');
      rig.server.script(() => 'ok');
      await rig.say('Did it work?');
      assert.match(rig.heard[2], /interrupted/);
      assert.equal(runs(), 1);
    });

    it('resume a run whose answer was stored just before a crash', async () => {
      await rig.reset({ agent: { tools: ['pay'] }, nodes: [payTool(), ...unanswered] });
      rig.server.script((request) => (request.lastUser === 'Block' ? { hang: true } : callsTools(pay(3))(request)));
      const { id } = (await rig.say('Pay')).review;
      rig.send('Block').catch(() => {});
      await rig.server.waitFor(({ lastUser }) => lastUser === 'Block');
      answer({ id, approved: true }).catch(() => {});
      await eventually(async () => assert.deepEqual(await rig.act('reviews.list'), []));
      await crash();
      await eventually(
        async () => assert.equal((await rig.say('', {}, '/peek')).payload?.[0]?.payload, 'paid 3'),
        40_000,
      );
      assert.equal(runs(), 1);
    });
  });
});
