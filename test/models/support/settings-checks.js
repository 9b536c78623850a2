const assert = require('node:assert/strict');
const { callAdmin } = require('#harness/admin-api');
const { eventually } = require('#harness/eventually');
const { freePort } = require('#harness/free-port');
const { assertError } = require('#support/use-rig');
const { KEY } = require('./real-agent');
const { STORY } = require('./turn-checks');

async function askDialogRoute(agent, route, changes) {
  const model = { ...agent.connection(), apiKey: KEY, temperature: 0, ...changes };
  // A tiny model would ramble through all the room that the Test leaves for thinking.
  agent.proxy.steer((body) => body.messages && agent.route.limit(16, body));
  const { status, body } = await callAdmin(agent.rig.nodeRed, `POST models/${route}`, { body: { model } });
  assert.equal(status, 200, JSON.stringify(body));
  return body;
}

/** The dialog's Test does not pass `check` with these settings, and its words match. */
async function assertFinding(agent, changes, check, pattern) {
  const { findings } = await askDialogRoute(agent, 'test', changes);
  const finding = findings.find((each) => each.check === check && each.state !== 'pass');
  assert.match(finding?.text ?? '', pattern, JSON.stringify(findings));
}

/** A turn fails with these settings; its error and the node's status say why. */
async function assertFailedTurn(agent, { apiKey = KEY, ...model }, inError, inStatus) {
  await agent.reset({ model, apiKey });
  assertError(await agent.rig.send(STORY), 'model-error', inError);
  await eventually(() => assert.match(agent.statuses.join('\n'), inStatus));
}

function checkSettings(agent, contextTokens) {
  it('lists the model in the dialog', async () => {
    assert.match((await askDialogRoute(agent, 'list')).models.join(), /^smollm2-135m(:latest)?$/);
  });

  it('passes the Test with the right settings, and tells the context size', async () => {
    const result = await askDialogRoute(agent, 'test');
    const stateOf = (name) => result.findings.find(({ check }) => check === name)?.state;
    const report = JSON.stringify(result);
    assert.deepEqual(['server', 'model', 'format'].map(stateOf), ['pass', 'pass', 'pass'], report);
    assert.deepEqual(
      result.findings.filter(({ state }) => state === 'fail'),
      [],
    );
    const { text } = result.findings.find(({ check }) => check === 'context');
    assert.ok(text.includes(`${contextTokens.toLocaleString('en-US')} tokens`), report);
  });

  it('names a wrong port', async () => {
    const changes = agent.connection(`http://127.0.0.1:${await freePort()}`);
    await assertFinding(agent, changes, 'server', /base URL/i);
    await assertFailedTurn(agent, changes, /base URL/i, /nothing at that port/i);
  });

  it('names a wrong path', async () => {
    const changes = agent.connection(`${agent.real.server.url}/wrong`);
    await assertFinding(agent, changes, 'server', /base URL/i);
    await assertFailedTurn(agent, changes, /base URL/i, /URL/);
  });

  it('names a context size that is larger than what the server has', () =>
    assertFinding(agent, { contextTokens: 100_000 }, 'context', new RegExp(contextTokens.toLocaleString('en-US'))));
}

module.exports = { assertFailedTurn, assertFinding, checkSettings };
