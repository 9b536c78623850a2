const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { echo, gate, useAgent } = require('#support/use-rig');

const isSummary = ({ system }) => system.includes('running summary');

describe('the Context modes', () => {
  let rig;
  useAgent((started) => (rig = started));

  async function talk(...texts) {
    for (const text of texts) await rig.say(text);
  }

  it('full sends everything', async () => {
    await rig.reset({ agent: { context: 'full', contextSize: 2 } });
    const old = Array.from({ length: 500 }, (_, n) => ({ role: n % 2 ? 'assistant' : 'user', text: `m${n}` }));
    await rig.act('messages.add', old);
    await talk('now');
    assert.deepEqual(rig.heard, [...old.map(({ text }) => text), 'now']);
  });

  it('lastn rounds up to whole turns', async () => {
    await rig.reset({ agent: { contextSize: '3' } });
    rig.server.script(echo);
    await talk('a', 'b', 'c', 'd');
    assert.deepEqual(rig.heard, ['b', 're: b', 'c', 're: c', 'd']);
  });

  it('none sends facts but no history, and still records', async () => {
    await rig.reset({ agent: { context: 'none' } });
    await rig.act('facts.set', { key: 'city', value: 'Bern' });
    await talk('a', 'b');
    assert.deepEqual(rig.heard, ['b']);
    assert.match(rig.prompt.system, /- city \(fact\): Bern/);
    assert.equal((await rig.act('events.list', { method: 'agent.response' })).length, 2);
  });

  it('summary sends the summary and every message after it', async () => {
    await rig.reset({ agent: { context: 'summary', contextSize: 2 } });
    rig.server.script((request) =>
      isSummary(request) ? { text: 'SUMMARY', usage: { input: 1000, output: 0 } } : echo(request),
    );
    await talk('a', 'b', 'c');
    await rig.act('flush');
    assert.match(
      rig.server.requests.find(isSummary).lastUser,
      /User: a\n\S+ Assistant: re: a\n\S+ User: b\n\S+ Assistant: re: b\n<\/messages>/,
    );
    await talk('d');
    assert.match(rig.prompt.system, /<summary>\n.*\nSUMMARY\n<\/summary>/);
    assert.deepEqual(rig.heard, ['c', 're: c', 'd']);
    assert.equal((await rig.act('facts.get', { key: '__summary' })).kind, 'summary');
    const { value } = await rig.act('facts.get', { key: '__usage' });
    assert.equal(value.calls, 5);
    assert.ok(value.inputTokens >= 1000);
  });

  for (const [fault, answer] of [
    ['a 429', { status: 429 }],
    ['an empty answer', { text: ' ' }],
  ]) {
    it(`keeps the old summary and every message after ${fault}, and tries again`, async () => {
      await rig.reset({ agent: { context: 'summary', contextSize: 2 } });
      let summariser = 'OLD';
      rig.server.script((request) => (isSummary(request) ? summariser : echo(request)));
      await talk('a', 'b', 'c');
      await rig.act('flush');
      summariser = answer;
      await talk('d', 'e');
      assert.deepEqual(await rig.act('flush'), { pending: 1, failed: 0 });
      await talk('f');
      assert.match(rig.prompt.system, /OLD/);
      assert.deepEqual(rig.heard, ['c', 're: c', 'd', 're: d', 'e', 're: e', 'f']);
      summariser = 'NEW';
      await eventually(async () => assert.equal((await rig.act('facts.get', { key: '__summary' })).value.text, 'NEW'));
      assert.match(rig.server.requests.findLast(isSummary).lastUser, /OLD[^]*User: c/);
    });
  }

  it('starts afresh after history.clear, even if a fold was running', async () => {
    await rig.reset({ agent: { context: 'summary', contextSize: 2 } });
    const fold = gate();
    rig.server.script((request) => (isSummary(request) ? fold : echo(request)));
    await rig.act('facts.set', { key: 'city', value: 'Bern' });
    await talk('a', 'b', 'c');
    await rig.server.waitFor(isSummary);
    await rig.act('history.clear');
    fold.open('STALE');
    await rig.act('flush');
    await talk('d');
    assert.deepEqual(rig.heard, ['d']);
    assert.doesNotMatch(rig.prompt.system, /STALE/);
    assert.match(rig.prompt.system, /Bern/);
    assert.equal((await rig.act('events.list', { method: 'agent.request' })).length, 4);
  });

  it('drops the oldest history past maxPromptChars, with a warning', async () => {
    await rig.reset({ agent: { context: 'full' }, model: { maxPromptChars: 1000 } });
    const [a, b, c] = ['a', 'b', 'c'].map((letter) => letter.repeat(400));
    await talk(a, b, c);
    assert.deepEqual(rig.heard, [b, 'ok', c]);
    const [warning] = await rig.act('events.list', { method: 'agent.warning' });
    assert.match(warning.content.message, /1,000 characters. Left out: the oldest history/);
  });
});
