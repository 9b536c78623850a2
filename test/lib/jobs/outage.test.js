const assert = require('node:assert/strict');
const { model } = require('#harness/http-flows');
const { extracting, isExtraction, linksOf, messageIn } = require('#support/graph-helpers');
const { useAgent } = require('#support/use-rig');

describe('background jobs', () => {
  let rig;
  let clock;
  useAgent((started) => (rig = started));

  beforeEach(async () => {
    const nodes = [model(rig.server.url, { id: 'background', model: 'small' })];
    await rig.reset({ agent: { persistentMemoryEnabled: true, backgroundModel: 'background', timeout: 30 }, nodes });
    clock = await rig.startClock();
  });

  const failWhile = (fails, reply) =>
    rig.server.script((request) => (isExtraction(request) && fails(request) ? reply : extracting()(request)));
  const tries = () => rig.server.requests.filter(isExtraction).length;

  const outages = {
    'answers 500': { status: 500 },
    'answers 503': { status: 503 },
    'refuses the key': { status: 401 },
    'does not know the model': { status: 404, error: 'model "small" not found' },
    'is out of credit': { status: 402 },
    'is silent': { hang: true },
  };
  for (const [what, reply] of Object.entries(outages)) {
    it(`lose nothing while the server ${what} for ten minutes`, async () => {
      let isDown = true;
      failWhile(() => isDown, reply);
      for (const text of ['I live in Rome.', 'I work at Acme.']) await rig.say(text);
      await clock.pass(600_000, 15_000);
      assert.match(rig.nodeRed.log(), /Learning is paused/);
      assert.ok(tries() > 5 && tries() < 25, `${tries()} tries`);
      isDown = false;
      await clock.until(
        async () => assert.deepEqual(await linksOf(rig), ['user lives_in Rome', 'user works_at Acme']),
        10_000,
      );
      assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
      assert.deepEqual(await rig.act('events.list', { method: 'graph.error' }), []);
    });
  }

  it('wait as long as the server asks, which flush neither cuts short nor waits for', async () => {
    failWhile(() => tries() === 1, { status: 429, headers: { 'retry-after': '300' } });
    await rig.say('I live in Rome.');
    assert.deepEqual(await rig.act('flush'), { pending: 1, failed: 0 });
    await clock.pass(240_000, 60_000);
    assert.deepEqual(await rig.act('flush'), { pending: 1, failed: 0 });
    assert.equal(tries(), 1);
    await clock.until(async () => assert.deepEqual(await linksOf(rig), ['user lives_in Rome']), 10_000);
  });

  it('stay paused for as long as the server asked, though the same model answers a turn', async () => {
    await rig.reset({ agent: { persistentMemoryEnabled: true } });
    failWhile(() => tries() === 1, { status: 429, headers: { 'retry-after': '300' } });
    for (const [index, text] of ['I live in Rome.', 'I work at Acme.'].entries()) {
      await rig.say(text);
      assert.deepEqual(await rig.act('flush'), { pending: index + 1, failed: 0 });
    }
    await clock.until(async () => assert.equal((await linksOf(rig)).length, 2), 30_000);
  });

  it('blame a job that fails while the model answers others', async () => {
    failWhile((request) => messageIn(request).includes('poison'), { status: 500 });
    await rig.say('This is poison.');
    await clock.until(async () => {
      await rig.say('I work at Acme.');
      assert.equal((await rig.act('flush')).failed, 1);
    }, 30_000);
    assert.deepEqual(await linksOf(rig), ['user works_at Acme']);
  });

  it('do not wait behind one that is answered with prose', async () => {
    failWhile((request) => messageIn(request).includes('Rome'), 'I cannot help with that.');
    for (const text of ['I live in Rome.', 'I work at Acme.']) await rig.say(text);
    assert.deepEqual(await rig.act('flush'), { pending: 1, failed: 0 });
    assert.deepEqual(await linksOf(rig), ['user works_at Acme']);
  });
});
