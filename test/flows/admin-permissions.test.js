const assert = require('node:assert/strict');
const { once } = require('node:events');
const { mkdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { WebSocket } = require('undici');
const { callAdmin, SECURED_SETTINGS, tokenOf } = require('#harness/admin-api');
const { eventually } = require('#harness/eventually');
const { freePort } = require('#harness/free-port');
const { tool } = require('#harness/http-flows');
const { PACKAGE_ROOT } = require('#harness/node-red');
const { callsTools, useRig } = require('#support/use-rig');

/** A node file that tells what Express itself has been given, however it was registered. */
const ROUTE_LISTER = `module.exports = ({ httpAdmin, httpNode }) =>
  httpNode.get('/admin-routes', (request, response) =>
    response.json(
      (httpAdmin._router ?? httpAdmin.router).stack.flatMap(({ route }) =>
        Object.keys(route?.methods ?? {}).map((method) => method.toUpperCase() + ' ' + route.path),
      ),
    ),
  );`;
const CORE_ROUTE = /^\w+ \/(inject|debug|udp-ports)\//;

const isReading = (route) => route.startsWith('GET ');

describe('the admin routes behind adminAuth and a non-root httpAdminRoot', () => {
  const userDir = join(tmpdir(), `agent-admin-${process.pid}`);
  const tokens = {};
  let rig;
  /** Such as "GET agents/:nodeId/facts". */
  let routes;

  before(() => {
    mkdirSync(join(userDir, 'nodes'), { recursive: true });
    writeFileSync(join(userDir, 'nodes', 'route-lister.js'), ROUTE_LISTER);
    writeFileSync(join(userDir, 'nodes', 'route-lister.html'), '');
  });
  const env = { PGPASSWORD: process.env.PGPASSWORD ?? 'hunter-two' };
  useRig((started) => (rig = started), { userDir, settings: SECURED_SETTINGS, env });
  before(async () => {
    for (const user of ['admin', 'reader', 'viewer', 'keeper']) tokens[user] = await tokenOf(rig.nodeRed, user);
    const all = await (await fetch(`${rig.nodeRed.url}/admin-routes`)).json();
    routes = all.filter((route) => !CORE_ROUTE.test(route)).map((route) => route.replace(' /agent-memory/', ' '));
  });
  after(() => rmSync(userDir, { recursive: true, force: true }));

  beforeEach(() =>
    rig.reset({
      agent: { persistentMemoryEnabled: true, learn: false, tools: ['lamp'] },
      nodes: [tool('lamp', { approval: true })],
    }),
  );

  /** One body that every changing route would act on, if it let the caller through. */
  const body = {
    sessionId: 'kitchen',
    key: 'pet',
    value: 'dog',
    message: 'Hello',
    approved: true,
    edit: { action: 'saveEntity', name: 'Intruder' },
  };

  async function refusedTo(user, id = 'x') {
    const refused = [];
    for (const route of routes) {
      const call = route.replace(':nodeId', 'agent').replace(/:\w+/, id);
      const answer = await callAdmin(rig.nodeRed, call, {
        token: tokens[user],
        body: isReading(route) ? undefined : body,
      });
      if (answer.status === 401) refused.push(route);
      else assert.equal(answer.headers.get('cache-control'), 'no-store', `${route} did not reach its handler.`);
    }
    return refused;
  }

  async function pendingReview() {
    rig.server.script(callsTools({ name: 'lamp', input: {} }));
    return (await rig.say('Lamp on', { sessionId: 'kitchen' })).review;
  }

  it('are exactly those in docs/routes.md', () => {
    const page = readFileSync(join(PACKAGE_ROOT, 'docs', 'routes.md'), 'utf8');
    const documented = [...page.matchAll(/^\| `((?:GET|POST|PUT|DELETE) \S+)` +\| (\w+)/gm)];
    assert.deepEqual(
      documented.map(([, route, permission]) => `${route.replace('…', 'agents/:nodeId')} ${permission}`).sort(),
      routes.map((route) => `${route} ${isReading(route) ? 'view' : 'write'}`).sort(),
    );
  });

  it('all refuse a visitor who is not logged in', async () => {
    assert.ok(routes.includes('GET agents/:nodeId/facts'));
    assert.deepEqual(await refusedTo('nobody'), routes);
  });

  it("all refuse Node-RED's general read permission", async () => {
    const flows = await fetch(`${rig.nodeRed.adminUrl}/flows`, {
      headers: { authorization: `Bearer ${tokens.reader}` },
    });
    assert.equal(flows.status, 200);
    assert.deepEqual(await refusedTo('reader'), routes);
  });

  it('let agent-memory.view read everything and change nothing', async () => {
    await rig.act('facts.set', { key: 'pet', value: 'cat' }, { sessionId: 'kitchen' });
    await rig.act('graph.merge', { entities: [{ name: 'Lamp' }] });
    const review = await pendingReview();
    const stored = async () => [await rig.act('export', { all: true }), await rig.act('reviews.list')];
    const before = await stored();
    assert.deepEqual(
      await refusedTo('viewer', review.id),
      routes.filter((route) => !isReading(route)),
    );
    assert.deepEqual(await stored(), before);
  });

  it("refuse agent-memory.view with agent-memory.write nothing but an endpoint's keys", async () => {
    assert.deepEqual(await refusedTo('keeper'), ['POST endpoints/:nodeId/keys']);
  });

  it('read a variable for a storage only where it is deployed, or for someone who may deploy', async () => {
    await rig.reset({
      nodes: [
        { id: 'shop-tab', type: 'tab', env: [{ name: 'SHOP', type: 'str', value: 'shop.sqlite' }] },
        { id: 'shop', type: 'agent-storage', z: 'shop-tab', file: '${SHOP}' },
      ],
    });
    const statusOf = async (user, route, storage) => {
      const body = { storage: { id: 'shop', ...storage }, kind: 'facts', name: 'notes' };
      return (await callAdmin(rig.nodeRed, `POST stores/${route}`, { token: tokens[user], body })).status;
    };
    const withoutPassword = { engine: 'postgres', url: `postgres://ada@127.0.0.1:${await freePort()}/memory` };
    assert.equal(await statusOf('keeper', 'test', withoutPassword), 401);
    assert.equal(await statusOf('admin', 'test', withoutPassword), 503);
    for (const route of ['list', 'provision', 'test']) {
      assert.equal(await statusOf('keeper', route, { file: '${SHOP}' }), 200);
      for (const storage of [{ engine: '${SHOP}' }, { file: '${OTHER}' }, { engine: 'postgres', url: '${SHOP}' }]) {
        assert.deepEqual(
          [await statusOf('keeper', route, storage), await statusOf('admin', route, storage)],
          [401, 400],
        );
      }
    }
  });

  it('refuse nothing to *', async () => {
    assert.deepEqual(await refusedTo('admin'), []);
  });

  it('are not served outside the admin root', async () => {
    assert.equal((await fetch(`${rig.nodeRed.url}/agent-memory/agents`)).status, 404);
  });

  it('record the user who is logged in as the reviewer, whatever the body says', async () => {
    const { id } = await pendingReview();
    const answer = { token: tokens.keeper, body: { approved: true, by: 'admin' } };
    assert.equal((await callAdmin(rig.nodeRed, `POST agents/agent/reviews/${id}`, answer)).status, 200);
    const [event] = await eventually(async () => {
      const events = await rig.act('events.list', { method: 'review.response' }, { sessionId: 'kitchen' });
      assert.equal(events.length, 1);
      return events;
    });
    assert.equal(event.content.by, 'keeper');
  });

  it('tell an open editor that memory changed, and nothing of whose or how', async () => {
    const heard = [];
    const socket = new WebSocket(`${rig.nodeRed.adminUrl.replace('http', 'ws')}/comms`);
    socket.addEventListener('message', ({ data }) => heard.push(...[JSON.parse(data)].flat()));
    await once(socket, 'open');
    socket.send(JSON.stringify({ auth: tokens.reader }));
    await eventually(() => assert.ok(heard.some(({ auth }) => auth === 'ok')));
    socket.send(JSON.stringify({ subscribe: '#' }));

    const ids = { sessionId: 'private-session', userId: 'private-user', userName: 'private-name' };
    rig.server.script(callsTools({ name: 'memory_write', input: { key: 'private-key', value: 'private-value' } }));
    await rig.say('private-message', ids);
    rig.server.script(callsTools({ name: 'lamp', input: { room: 'private-room' } }));
    await rig.say('private-message', ids);
    rig.server.script(() => ({ status: 400, error: 'Cannot read private-message' }));
    assert.equal((await rig.send('private-message', ids)).error.code, 'model-error');
    await rig.act('forget', { userId: ids.userId });
    await rig.act('graph.merge', { entities: [{ name: 'private-entity' }] });
    await rig.deploy();

    await eventually(() => assert.ok(heard.some(({ topic }) => topic === 'notification/runtime-deploy')));
    socket.close();
    const changes = heard
      .filter(({ topic }) => topic === 'agent-memory/changed')
      .map(({ data }) => JSON.stringify(data));
    assert.deepEqual(
      [...new Set(changes)].sort().map((change) => JSON.parse(change)),
      ['conversation', 'graph'].map((topic) => ({ agentId: 'agent', topic })),
    );
    assert.ok(heard.some(({ topic }) => topic === 'status/agent'));
    assert.doesNotMatch(JSON.stringify(heard), /private-/);
  });
});
