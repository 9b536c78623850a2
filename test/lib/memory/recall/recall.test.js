const assert = require('node:assert/strict');
const fc = require('fast-check');
const { assertError, callsTools, useAgent } = require('#support/use-rig');

const said = (text, more) => ({ role: 'user', text, ...more });
const smallTalk = (count) => Array.from({ length: count }, (_, n) => said(`Small talk number ${n}`));

describe('recall', () => {
  let rig;
  useAgent((started) => (rig = started));

  const start = (changes = {}) => rig.reset({ ...changes, agent: { recallEnabled: true, ...changes.agent } });
  const found = async (query, msg, more) => (await rig.act('recall', { query, ...more }, msg)).map(({ text }) => text);
  const block = () => /<recalled>[^]*<\/recalled>/.exec(rig.prompt.system)?.[0] ?? '';

  it('adds what lies outside the window, with date and speaker, and nothing inside it', async () => {
    await start({ agent: { contextSize: 2 } });
    const time = '2024-03-05T12:00:00Z';
    await rig.act('messages.add', [said('My parrot is called Kiwi', { name: 'Ada', time }), ...smallTalk(5)]);
    await rig.say('The parrot bit me');
    await rig.say('What are my parrots called?');
    assert.match(block(), /- 2024-03-0[56] Ada \(user\): My parrot is called Kiwi/);
    assert.doesNotMatch(block(), /bit me|What are/);
  });

  it('gives as many results as were asked for, when each message has a session to itself', async () => {
    await start({ memory: { scope: 'user' } });
    const texts = Array.from({ length: 40 }, (_, n) => (n < 20 ? `pump valve boiler ${n}` : `pump ${n}`));
    const messages = [...texts.map((text, n) => said(text, { sessionId: `s${n}` })), ...smallTalk(60)];
    await rig.act('messages.add', messages, { userId: 'a' });
    const results = await found('pump valve boiler', { userId: 'a' }, { limit: 40 });
    assert.deepEqual(results.sort(), texts.sort());
  });

  it("gives as many results as were asked for, when other users' messages lie between", async () => {
    await start({ memory: { scope: 'user' } });
    const texts = Array.from({ length: 40 }, (_, n) => (n < 20 ? `pump valve boiler gasket flange ${n}` : `pump ${n}`));
    await rig.act('messages.add', smallTalk(60), { userId: 'a', sessionId: 'other' });
    for (const text of texts) {
      await rig.act('messages.add', said(text), { userId: 'a', sessionId: 'shared' });
      await rig.act('messages.add', smallTalk(4), { userId: 'b', sessionId: 'shared' });
    }
    const results = await found('pump valve boiler gasket flange', { userId: 'a' }, { limit: 40 });
    assert.deepEqual(results.sort(), texts.sort());
  });

  it('is off by default and under Context none', async () => {
    for (const agent of [{ recallEnabled: undefined, contextSize: 2 }, { context: 'none' }]) {
      await start({ agent });
      await rig.act('messages.add', [said('My parrot is called Kiwi'), ...smallTalk(5)]);
      await rig.say('My parrot?');
      assert.equal(block(), '');
      assert.ok(!rig.prompt.tools.includes('memory_search'));
    }
  });

  it('lets the model search', async () => {
    await start({ agent: { contextSize: 2 } });
    await rig.act('messages.add', [said('My parrot is called Kiwi'), ...smallTalk(5)]);
    rig.server.script(callsTools({ name: 'memory_search', input: { query: 'parrot' } }));
    assert.match((await rig.say('Remind me')).payload, /called Kiwi/);
  });

  it("searches one session, or all of one user's turns, and nobody else's", async () => {
    await start();
    await rig.say('apple in one', { sessionId: 'one', userId: 'a' });
    await rig.say('apple of b', { sessionId: 'one', userId: 'b' });
    await rig.say('apple in two', { sessionId: 'two', userId: 'a' });
    const apples = async (msg) => (await found('apple', msg)).filter((text) => text !== 'ok').sort();
    assert.deepEqual(await apples({ sessionId: 'one' }), ['apple in one', 'apple of b']);
    await rig.deploy({ memory: { scope: 'user' } });
    assert.deepEqual(await apples({ sessionId: 'three', userId: 'a' }), ['apple in one', 'apple in two']);
    assertError(await rig.post('/memory', { action: 'recall', payload: { query: 'apple' } }), 'user-required');
  });

  it('brings back no failed turn', async () => {
    await start();
    rig.server.script(() => ({ status: 400 }));
    assertError(await rig.send('My parrot'), 'model-error');
    assert.deepEqual(await found('parrot'), []);
  });

  it('finds words in any script, with or without spaces, accents and case', async () => {
    await start();
    const queries = {
      我喜欢绿茶: '绿茶',
      東京に住んでいます: '東京',
      ฉันชอบกินข้าวผัด: 'ข้าวผัด',
      '저는 서울에서 일합니다': '서울',
      'Wir ziehen nach Zürich': 'zurich',
      'Я люблю Чай': 'чай',
      'Will is my brother': 'Who is Will?',
    };
    const messages = Object.keys(queries).map((text) => said(text));
    await rig.act('messages.add', messages);
    for (const [text, query] of Object.entries(queries)) assert.equal((await found(query))[0], text);
  });

  it('prefers the speaker and the day that the question names', async () => {
    await start({ memory: { scope: 'user' } });
    const messages = [
      said('We cooked soup', { name: 'Ada', time: '2024-03-05T12:00:00Z' }),
      said('We cooked rice', { name: 'Bo', time: '2024-06-05T12:00:00Z' }),
      { role: 'assistant', text: 'We cooked stew', time: '2024-09-05T12:00:00Z' },
    ].map((message, sessionId) => ({ ...message, sessionId }));
    await rig.act('messages.add', messages, { userId: 'a' });
    const best = async (query) => (await found(query, { userId: 'a' }))[0];
    assert.equal(await best('What did Ada cook?'), 'We cooked soup');
    assert.equal(await best('What was cooked in June?'), 'We cooked rice');
    assert.equal(await best('What did you cook?'), 'We cooked stew');
    assert.notEqual(await best('What did I cook?'), 'We cooked stew');
  });

  it('returns the passage of a long message, within the budget', async () => {
    await start();
    const filler = 'Nothing much happened that day. '.repeat(2000);
    const [id] = await rig.act('messages.add', [said(`${filler}The boiler code is 4711. ${filler}`)]);
    const [result] = await rig.act('recall', { query: 'boiler code', budget: 200 });
    assert.match(result.text, /^….*The boiler code is 4711.*…$/);
    assert.ok(result.text.length <= 200);
    assert.deepEqual(Object.keys(result), ['id', 'role', 'name', 'text', 'time', 'sessionId', 'score']);
    assert.equal(result.id, id);
  });

  it('takes any text as a query', async () => {
    await start();
    await rig.act('messages.add', [said('parrot')]);
    const syntax = ['"', '* OR', 'a NEAR(b', "'; --", 'tokens:', '\0', '\ud800', '%_\\', '{a,b}', '&|!', '31/02/99999'];
    const random = fc.sample(fc.string({ unit: 'binary' }), { seed: 1, numRuns: 30 });
    for (const text of [...syntax, ...random]) assert.deepEqual(await found(`${text} parrot`), ['parrot']);
    assert.deepEqual(await found(''), []);
    assert.deepEqual(await found(`parrot ${'茶x '.repeat(300_000)}`), ['parrot']);
  });
});
