const assert = require('node:assert/strict');
const { apart, recalledBlock, said } = require('#support/meaning-helpers');
const { useAgent } = require('#support/use-rig');

const ADA = { userId: 'ada' };
const answered = (question, answer, more) => [said(question, more), { role: 'assistant', text: answer, ...more }];

describe('the recalled block', () => {
  let rig;
  useAgent((started) => (rig = started));

  const start = (agent, model) =>
    rig.reset({ memory: { scope: 'user' }, agent: { recallEnabled: true, ...agent }, model });

  it('fills its budget, and never more', async () => {
    await start();
    await rig.act(
      'messages.add',
      apart(...Array.from({ length: 150 }, (_, n) => `Pump ${n} was serviced by the night shift`)),
      ADA,
    );
    await rig.say('Which pumps were serviced?', ADA);
    const { length } = recalledBlock(rig);
    assert.ok(length > 3_800 && length <= 4_000, `${length} characters`);
  });

  it('gives a hit the message that it answers, or that answers it', async () => {
    await start();
    const long = 'Well, let me think about that for a while. '.repeat(12);
    const turns = [
      answered(`${long} Which port?`, 'Use 1883.', { sessionId: 'a' }),
      answered('And the other?', `${long} The gateway.`, { sessionId: 'b' }),
    ];
    await rig.act('messages.add', turns.flat(), ADA);
    await rig.say('port of the gateway', ADA);
    assert.match(recalledBlock(rig), /Use 1883/);
    assert.match(recalledBlock(rig), /And the other/);
  });

  it('gives the latest of equal turns, and the same answer to different questions', async () => {
    await start();
    const days = Array.from({ length: 20 }, (_, n) => ({ time: `2024-03-${10 + n}T12:00:00Z`, sessionId: 'old' }));
    const repeated = days.flatMap((day) => answered('Is the door shut?', 'Yes.', day));
    await rig.act('messages.add', [...repeated, ...answered('Is the door red?', 'Yes.', { sessionId: 'other' })], ADA);
    await rig.say('door', ADA);
    const lines = recalledBlock(rig).split('\n').slice(2, -1);
    assert.deepEqual(
      lines.map((line) => line.split(': ')[1]),
      ['Is the door shut?', 'Yes.', 'Is the door red?', 'Yes.'],
    );
    assert.match(lines[0], /2024-03-(29|30)/);
  });

  it('goes on to lesser hits when the best ones all say the same', async () => {
    await start();
    const report = `The pump and the valve were checked. ${'All was well, as on every other day. '.repeat(15)}`;
    const repeated = Array.from({ length: 12 }, (_, n) => said(report, { sessionId: `round-${n}` }));
    const lesser = said(`The valve is from Turin. ${'It came by lorry on a wet morning. '.repeat(4)}`);
    await rig.act('messages.add', [{ ...lesser, sessionId: 'other' }, ...repeated], ADA);
    await rig.say('pump and valve', ADA);
    assert.equal(recalledBlock(rig).split('were checked').length - 1, 1);
    assert.match(recalledBlock(rig), /Turin/);
  });

  it('takes up a turn that had to leave a full prompt', async () => {
    await start({ context: 'full', memoryBudget: 600, memoryTools: 'off' }, { maxPromptChars: 4_000 });
    const filler = Array.from({ length: 9 }, (_, n) => answered(`Talk ${n} ${'lorem '.repeat(80)}`, 'Fine.'));
    await rig.act('messages.add', [...answered('My parrot is called Kiwi', 'Nice.'), ...filler.flat()], ADA);
    await rig.say('What is my parrot called?', ADA);
    assert.ok(!rig.heard.join().includes('Kiwi'));
    assert.match(recalledBlock(rig), /Kiwi/);
  });
});
