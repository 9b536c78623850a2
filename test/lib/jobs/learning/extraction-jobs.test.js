const assert = require('node:assert/strict');
const { model } = require('#harness/http-flows');
const {
  admin,
  extracting,
  isExtraction,
  linksOf,
  messageIn,
  query,
  stating,
  teach,
} = require('#support/graph-helpers');
const { assertError, useAgent } = require('#support/use-rig');

describe('extraction jobs', () => {
  let rig;
  useAgent((started) => (rig = started));

  const flow = { agent: { persistentMemoryEnabled: true }, action: { learn: true } };
  const extractorAnswers = (reply) => rig.server.script((request) => (isExtraction(request) ? reply : 'ok'));
  const events = (method) => rig.act('events.list', { method });

  beforeEach(() => rig.reset(flow));

  it('are not scheduled by a turn that failed', async () => {
    rig.server.script(() => ({ status: 400 }));
    assertError(await rig.send('I work at Acme.'), 'model-error');
    assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
    assert.equal(rig.server.requests.filter(isExtraction).length, 0);
  });

  for (const concurrency of [0, 1]) {
    it(`delay no reply while the extractor hangs (concurrency ${concurrency})`, async () => {
      await rig.deploy({ ...flow, model: { concurrency } });
      extractorAnswers({ hang: true });
      await rig.say('I work at Acme.');
      await rig.server.waitFor(isExtraction);
      assert.equal((await rig.say('Still there?')).payload, 'ok');
    });
  }

  it('merge no half of a cut-off answer, fail visibly, block nothing, and a late retry undoes no news', async () => {
    extractorAnswers({ text: JSON.stringify(stating('user|lives_in|Rome', 'a|b|c')).slice(0, -20), finish: 'length' });
    const clock = await rig.startClock();
    await rig.say('I live in Rome.');
    await clock.until(async () => assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 1 }), 10_000);
    assert.deepEqual(await linksOf(rig), []);
    assert.equal((await events('graph.error')).length, 5);
    const { jobs } = await admin(rig, 'agent/jobs');
    assert.match(rig.nodeRed.log(), /background extraction has failed for good/);
    assert.match(jobs[0].error, /cut off at the token limit/);

    rig.server.script(extracting());
    await teach(rig, 'I live in Bern.');
    assert.deepEqual(await admin(rig, 'agent/jobs/retry', { id: jobs[0].id }), { retried: 1 });
    assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
    assert.deepEqual(await linksOf(rig, { history: true }), ['user lives_in Bern', 'user lives_in Rome (ended)']);
  });

  it('do not wait for one that is tried again, which then undoes no news', async () => {
    const clock = await rig.startClock();
    let failures = 1;
    rig.server.script((request) => (isExtraction(request) && failures-- > 0 ? 'No JSON.' : extracting()(request)));
    for (const text of ['I live in Rome.', 'I live in Bern.']) await rig.say(text);
    const history = ['user lives_in Bern', 'user lives_in Rome (ended)'];
    await clock.until(async () => assert.deepEqual(await linksOf(rig, { history: true }), history));
    const asked = rig.server.requests.filter(isExtraction).map(messageIn);
    assert.deepEqual(asked, ['I live in Rome.', 'I live in Bern.', 'I live in Rome.']);
  });

  it('run as version 1 queued them', async () => {
    extractorAnswers({ hang: true });
    await rig.say('I work at Acme.');
    await rig.server.waitFor(isExtraction);
    await rig.nodeRed.stop();
    const { memory, graph, turn, exclusiveRelations, redactSecrets } = JSON.parse(
      (await query(rig, 'select payload from _am_jobs'))[0].payload,
    );
    const { time, speaker, message, toolResults, reply, learnFromReplies } = turn;
    const oldTurn = { time, speaker, message, toolResults, reply, learnFromReplies };
    const old = JSON.stringify({ memory, graph, turn: oldTurn, exclusiveRelations, redactSecrets });
    await query(rig, `update _am_jobs set payload = '${old}'`);
    rig.server.script(extracting());
    await rig.nodeRed.restart();
    await rig.act('flush');
    assert.deepEqual(await linksOf(rig), ['user works_at Acme']);
  });

  it("give the model the message's date, however late they run", async () => {
    rig.server.script(extracting());
    const time = '2024-03-05T12:00:00.000Z';
    await rig.act('messages.add', [{ role: 'user', text: 'I moved yesterday. I live in Bern.', time }]);
    await rig.act('flush');
    assert.match(rig.server.requests.find(isExtraction).lastUser, /written on 2024-03-0[56]/);
    assert.equal((await rig.act('graph.get')).relationships[0].validFrom, time);
  });

  it('send the related part of the graph and a cut turn', async () => {
    rig.server.script(extracting());
    await rig.act('graph.merge', stating(...Array.from({ length: 500 }, (_, n) => `Pump ${n}|feeds|Tank ${n}`)));
    await teach(rig, `Pump 77 is loud. ${'"Very" loud. '.repeat(10_000)}`);
    const { body, lastUser } = rig.server.requests.find(isExtraction);
    assert.match(lastUser, /Pump 77 feeds Tank 77/);
    assert.doesNotMatch(lastUser, /Pump 499/);
    assert.ok(JSON.stringify(body).length < 12_000);
  });

  it('work on a server that refuses JSON schemas', async () => {
    rig.server.script((request) => {
      if (request.body.response_format) return { status: 400, error: 'response_format is not supported' };
      return request.system.includes('knowledge graph') ? { json: stating('user|works_at|Acme') } : 'ok';
    });
    await teach(rig, 'I work at Acme.');
    assert.deepEqual(await linksOf(rig), ['user works_at Acme']);
  });

  it('use the background model, and count their tokens', async () => {
    const nodes = [model(rig.server.url, { id: 'background', model: 'small' })];
    await rig.deploy({ agent: { ...flow.agent, backgroundModel: 'background' }, nodes });
    rig.server.script(() => ({ text: '{"entities":[]}', usage: { input: 10, output: 1 } }));
    await teach(rig, 'Hello');
    assert.equal(rig.server.requests.find(isExtraction).model, 'small');
    assert.equal((await rig.act('facts.get', { key: '__usage' })).value.totalTokens, 22);
  });
});
