const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { AgentRig } = require('#harness/agent-rig');
const { eventually } = require('#harness/eventually');
const { freshDatabaseUrl, startPostgres } = require('#harness/postgres');
const { storedText } = require('#support/stored-text');
const { assertError, isExtraction } = require('#support/use-rig');
const { extractLiking } = require('./instances');

const PASSWORD = 'hunter/2@swordfish';
const LEAK = /hunter|swordfish/;

describe('a PostgreSQL server that goes away', () => {
  let postgres, rigs, url;

  // A server of its own: one named by the environment is not ours to stop.
  before(async () => ([postgres, ...rigs] = await Promise.all([startPostgres(), AgentRig.start(), AgentRig.start()])));
  after(() => Promise.all([postgres, ...rigs].map((each) => each.dispose())));
  beforeEach(async () => {
    await postgres.start();
    url = new URL(await freshDatabaseUrl(postgres.url));
    url.password = encodeURIComponent(PASSWORD);
  });

  function deploy(rig, changes, href = url.href) {
    rig.storage = { engine: 'postgres', url: href };
    return rig.deploy(changes);
  }

  it('fails turns while it is down at deploy, and needs no second deploy', async () => {
    const [rig] = rigs;
    await postgres.stop();
    await deploy(rig);
    assertError(await rig.send('Too early'), 'storage-error', /server is running/);
    assert.equal(rig.server.requests.length, 0);
    await postgres.start();
    await rig.say('Hello');
    assert.deepEqual(rig.heard, ['Hello']);
  });

  it('is reported by "Test connection", for a URL that is typed or deployed', async () => {
    const [rig] = rigs;
    const test = (draft) =>
      rig.nodeRed.post('/agent-memory/stores/test', { storage: { engine: 'postgres', ...draft } });
    const testBoth = () => Promise.all([test({ url: `${url.href}?application_name=typed` }), test({ id: 'storage' })]);
    await deploy(rig);
    for (const { status, body } of await testBoth()) assert.equal(status, 200, JSON.stringify(body));
    await postgres.stop();
    for (const { body } of await testBoth()) assertError(body, 'storage-error', /server is running/);
  });

  for (const how of ['stop', 'crash']) {
    it(`loses no answered turn or its job to a ${how} under load`, async () => {
      for (const rig of rigs) {
        rig.server.script((request) => sleep(5, isExtraction(request) ? extractLiking(request) : 'ok'));
        await deploy(rig, { agent: { persistentMemoryEnabled: true, graphScope: 'session', recallEnabled: true } });
      }
      const sessions = Array.from({ length: 12 }, (_, sessionId) => ({ sessionId, answered: [], failures: [] }));
      let running = true;
      const load = sessions.map(async ({ sessionId, answered, failures }) => {
        for (let turn = 0; running; turn++) {
          const { agent, error } = await rigs[turn % 2].send(`I like Thing${turn}`, { sessionId });
          if (error) failures.push(error.code);
          else answered.push(agent.runId);
          await sleep(50);
        }
      });
      async function untilEachGrows(list) {
        const before = sessions.map((session) => session[list].length);
        await eventually(() => sessions.forEach((each, i) => assert.ok(each[list].length > before[i] + 1)), 40_000);
      }
      try {
        await untilEachGrows('answered');
        await postgres[how]();
        await untilEachGrows('failures');
        await postgres.start();
        await untilEachGrows('answered');
      } finally {
        running = false;
        await Promise.all(load);
      }

      assert.deepEqual(new Set(sessions.flatMap(({ failures }) => failures)), new Set(['storage-error']));
      await eventually(async () => assert.deepEqual(await rigs[0].act('flush'), { pending: 0, failed: 0 }), 40_000);
      for (const { sessionId, answered } of sessions) {
        for (const method of ['agent.response', 'graph.merge']) {
          const events = await rigs[0].act('events.list', { method, limit: 1000 }, { sessionId });
          // A commit may succeed just as its connection is lost, so a failed turn can be stored too.
          const stored = events.map(({ runId }) => runId).filter((runId) => answered.includes(runId));
          assert.deepEqual(stored, answered, method);
        }
      }
    });
  }

  it("shows the URL's password in no error, log, event or flow export", async () => {
    const [rig] = rigs;
    const seen = [];
    async function expectFailure(code) {
      const reply = await rig.send('Hello');
      assertError(reply, code);
      const tested = await rig.nodeRed.post('/agent-memory/stores/test', {
        storage: { id: 'storage', engine: 'postgres' },
      });
      assert.equal(tested.body.error.code, code);
      seen.push(reply, tested);
    }
    const { href } = url;
    for (const wrong of [`${href}_missing`, href.replace('//postgres', '//nobody'), `${href}?sslmode=verify-full`]) {
      await deploy(rig, {}, wrong);
      await expectFailure('storage-error');
    }
    await deploy(rig, {}, href.replace('postgres:', 'mysql:'));
    await expectFailure('invalid-config');
    await deploy(rig);
    await rig.say('Hello');
    seen.push(await storedText(rig.storage));
    await postgres.stop();
    await expectFailure('storage-error');

    for (const path of ['/flows', '/credentials/agent-storage/storage']) {
      const response = await fetch(rig.nodeRed.adminUrl + path);
      assert.equal(response.status, 200);
      seen.push(await response.text());
    }
    seen.push(rig.nodeRed.log(), readFileSync(join(rig.nodeRed.userDir, 'flows.json'), 'utf8'));
    assert.match(href, LEAK);
    assert.doesNotMatch(JSON.stringify(seen), LEAK);
  });
});
