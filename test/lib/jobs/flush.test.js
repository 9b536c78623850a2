const assert = require('node:assert/strict');
const { agent } = require('#harness/http-flows');
const { extracting, isExtraction, linksOf } = require('#support/graph-helpers');
const { assertError, useAgent } = require('#support/use-rig');

const LEARNING = { persistentMemoryEnabled: true };

describe('a flush that is under way during a deploy', () => {
  let rig;
  let flushed;
  useAgent((started) => (rig = started));

  // The second agent keeps the database open.
  const deploy = (changes) => rig.deploy({ agent: { ...LEARNING, ...changes }, nodes: [agent('other')] }, 'nodes');

  beforeEach(async () => {
    await rig.reset({ agent: LEARNING, nodes: [agent('other')] });
    rig.server.script((request) => (isExtraction(request) ? { hang: true } : 'ok'));
    await rig.say('I live in Rome.');
    await rig.server.waitFor(isExtraction);
    flushed = rig.post('/memory', { action: 'flush' });
    // The node takes its messages in order, so the flush has begun when this one is answered.
    await rig.act('reviews.list');
    rig.server.script(extracting());
  });

  it('fails when its agent is gone, and leaves the job for later', async () => {
    await deploy({ d: true });
    assertError(await flushed, 'interrupted', /stopped before its background jobs had ended/);

    await deploy();
    await rig.act('flush');
    assert.deepEqual(await linksOf(rig), ['user lives_in Rome']);
  });

  it("waits for the agent's successor", async () => {
    await deploy({ systemInstruction: 'Be brief.' });
    assert.deepEqual((await flushed).payload, { pending: 0, failed: 0 });
    assert.deepEqual(await linksOf(rig), ['user lives_in Rome']);
  });
});
