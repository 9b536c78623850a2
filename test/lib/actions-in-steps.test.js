const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { functionNode } = require('#harness/http-flows');
const { adminClient } = require('#support/admin-client');
const { assertError, useAgent, useRig } = require('#support/use-rig');

const range = (length) => Array.from({ length }, (_, n) => n);
const messages = (count, more = {}) =>
  range(count).map((n) => ({ role: n % 2 ? 'assistant' : 'user', text: `parrot m${n}`, ...more }));
const hub = (count) => ({
  relationships: range(count).map((n) =>
    n % 2
      ? { source: 'Plant', type: 'has', target: `Pump ${n}` }
      : { source: `Pump ${n}`, type: 'in', target: 'Plant' },
  ),
});
const [A, B] = [{ userId: 'a' }, { userId: 'b' }];
const BY_USER = {
  memory: { scope: 'user' },
  agent: { recallEnabled: true, persistentMemoryEnabled: true, learn: false },
};
/** Sends an action and at once a `forget`, whose result is the answer. Two requests could arrive in either order. */
const THEN_FORGET = [
  { id: 'pair-in', type: 'http in', method: 'post', url: '/then-forget', wires: [['pair']] },
  functionNode(
    'pair',
    `const { userId } = msg.payload;
    return [[msg.payload, { req: msg.req, res: msg.res, action: 'forget', payload: { userId } }]];`,
    ['action'],
  ),
];

describe('actions on more than one step holds', () => {
  let rig;
  useAgent((started) => (rig = started));

  const textsOf = (events) => events.map(({ content }) => content.text);
  const recalled = async (ids) =>
    textsOf((await rig.act('recall', { query: 'parrot' }, ids)).map((content) => ({ content })));

  it('stores 1,201 messages in order and in whole turns, and lists them across pages', async () => {
    await rig.reset(BY_USER);
    const added = [{ role: 'assistant', text: 'Hello' }, ...messages(1_200)];
    const ids = await rig.act('messages.add', added, A);
    const events = await rig.act('events.list', { limit: 5_000 }, A);
    assert.deepEqual(
      events.map(({ id }) => id),
      ids,
    );
    assert.deepEqual(
      textsOf(events),
      added.map(({ text }) => text),
    );
    assert.equal(new Set(events.map(({ runId }) => runId)).size, 601);
    assert.deepEqual(await rig.act('events.list', { limit: 1_100, before: ids[1_150] }, A), events.slice(50, 1_150));
  });

  it('keeps to the time in "before" on every page', async () => {
    await rig.reset(BY_USER);
    await rig.act('messages.add', [...messages(2), ...messages(1_100, { time: '2020-01-01T00:00:00Z' })], A);
    assert.equal((await rig.act('events.list', { limit: 5_000, before: '2021-01-01T00:00:00Z' }, A)).length, 1_100);
  });

  it('stores none of them if the last is bad', async () => {
    await rig.reset(BY_USER);
    const payload = [...messages(600), { role: 'user', text: ' ' }];
    assertError(
      await rig.post('/memory', { action: 'messages.add', payload, ...A }),
      'invalid-input',
      /payload\[600\]/,
    );
    assert.deepEqual(await rig.act('events.list', {}, A), []);
  });

  it('lists 400 facts across pages, and stores none of a list whose last is bad', async () => {
    await rig.reset(BY_USER);
    const facts = range(400).map((n) => ({ key: `k${1_000 + n}`, kind: 'fact', value: n }));
    const bad = { action: 'facts.set', payload: [...facts, { key: ' ', value: 1 }], ...A };
    assertError(await rig.post('/memory', bad), 'invalid-input', /not blank/);
    assert.deepEqual(await rig.act('facts.list', {}, A), []);
    assert.deepEqual(await rig.act('facts.set', facts, A), facts);
    assert.deepEqual(await rig.act('facts.list', {}, A), facts);
  });

  it('forgets the messages that were still being stored', async () => {
    await rig.reset({ ...BY_USER, nodes: THEN_FORGET });
    assert.equal((await rig.act('messages.add', messages(2_000), A, '/then-forget')).events, 2_000);
    assert.deepEqual(await rig.act('events.list', {}, A), []);
  });

  it('forgets what an import was still storing', async () => {
    await rig.reset({ ...BY_USER, nodes: THEN_FORGET });
    await rig.act('messages.add', messages(2_000), A);
    const file = await rig.act('export', A);
    await rig.act('forget', A);
    assert.equal((await rig.act('import', file, A, '/then-forget')).events, 2_000);
    assert.deepEqual(await rig.act('events.list', {}, A), []);
  });

  it('forgets what an import was still storing when its agent was deployed anew', async () => {
    await rig.reset(BY_USER);
    await rig.act('messages.add', messages(8_000), A);
    await rig.act('messages.add', messages(2), B);
    const file = await rig.act('export', { all: true });
    for (const user of [A, B]) await rig.act('forget', user);
    const imported = adminClient(rig).ok('POST …/import', file);
    await eventually(async () => assert.equal((await rig.act('events.list', { limit: 1 }, A)).length, 1));
    await rig.deploy({ ...BY_USER, agent: { ...BY_USER.agent, name: 'renamed' } }, 'nodes');
    await rig.act('forget', B);
    assert.equal((await imported).events, 8_002);
    assert.deepEqual(await rig.act('events.list', {}, B), []);
  });

  it('gives the model a history of very long turns, whole and in order', async () => {
    await rig.reset({ agent: { context: 'full' }, model: { maxPromptChars: 4_000_000 } });
    const added = messages(7).map(({ role, text }) => ({ role, text: `${text} ${'.'.repeat(400_000)}` }));
    await rig.act('messages.add', added.slice(0, 6));
    await rig.say(added[6].text);
    const outline = (text) => `${text.slice(0, 9)} ${text.length}`;
    assert.deepEqual(
      rig.heard.map(outline),
      added.map(({ text }) => outline(text)),
    );
  });

  it("clears a history of 500 turns, and not another user's in the same session", async () => {
    await rig.reset(BY_USER);
    await rig.act('messages.add', messages(2), B);
    await rig.act('messages.add', messages(1_000), A);
    await rig.act('history.clear', undefined, A);
    assert.deepEqual(await recalled(A), []);
    assert.equal((await recalled(B)).length, 2);
    await rig.say('Hello', A);
    assert.deepEqual(rig.heard, ['Hello']);
  });

  it('applies an imported clear once, and only to the turns before it', async () => {
    await rig.reset(BY_USER);
    const old = { time: '2020-01-01T00:00:00Z' };
    await rig.act('messages.add', [{ role: 'assistant', text: 'A later parrot' }, ...messages(1_000, old)], A);
    const exported = await rig.act('export', A);
    const when = { id: 'clear', runId: null, time: '2021-01-01T00:00:00Z' };
    const events = [{ ...exported.events[0], ...when, method: 'history.clear', content: { scope: 'user' } }];
    await rig.act('import', { ...exported, events });
    assert.deepEqual(await recalled(A), ['A later parrot']);
    await rig.act('messages.add', [{ role: 'user', text: 'An old heron', ...old }, ...messages(1_000, old)], A);
    await rig.act('import', { ...exported, events });
    assert.equal((await rig.act('recall', { query: 'heron' }, A))[0]?.text, 'An old heron');
  });

  it('makes one history of 300 moves, with two places at once in each', async () => {
    await rig.reset(BY_USER);
    const relationships = range(600).map((n) => ({
      source: 'Crane',
      type: 'located_in',
      target: `Bay ${n}`,
      validFrom: String(1700 + Math.floor(n / 2)),
    }));
    assert.equal((await rig.act('graph.merge', { relationships }, A)).relationships, 600);
    const current = (await rig.act('graph.get', {}, A)).relationships.map(({ target }) => target);
    assert.deepEqual(current.sort(), ['Bay 598', 'Bay 599']);
  });

  it('deletes a hub with all its relationships, and counts each once', async () => {
    await rig.reset(BY_USER);
    await rig.act('graph.merge', hub(1_100), A);
    assert.deepEqual(await rig.act('graph.delete', { name: 'Plant' }, A), { entities: 1, relationships: 1_100 });
    const { entities, relationships } = await rig.act('graph.get', {}, A);
    assert.deepEqual([entities.length, relationships.length], [1_100, 0]);
  });

  it('takes back a hub from a graph for all, but for what another has stated too', async () => {
    await rig.reset({ agent: { persistentMemoryEnabled: true, learn: false }, memory: { graphScope: 'agent' } });
    await rig.act('graph.merge', hub(400), A);
    await rig.act('graph.merge', hub(1), B);
    const counts = await rig.act('forget', A);
    assert.deepEqual([counts.entities, counts.relationships], [399, 399]);
    const { relationships } = await rig.act('graph.get');
    assert.deepEqual(
      relationships.map(({ source, target }) => [source, target]),
      [['Pump 0', 'Plant']],
    );
  });
});

// In a process of its own: without the storage thread, no request comes between two steps.
describe('a deploy between two steps of adding messages', () => {
  let rig;
  useRig((started) => (rig = started));

  it('waits for the last before it closes the database', async () => {
    await rig.reset(BY_USER);
    // The deploy takes away the node that would answer this request.
    rig.post('/memory', { action: 'messages.add', payload: messages(5_000), ...A }).catch(() => {});
    await eventually(async () => assert.equal((await adminClient(rig).ok('GET …/sessions')).items.length, 1));
    await rig.nodeRed.deploy([]);
    await rig.deploy(BY_USER);
    assert.equal((await rig.act('events.list', { limit: 5_000 }, A)).length, 5_000);
  });
});
