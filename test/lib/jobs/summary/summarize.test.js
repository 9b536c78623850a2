const assert = require('node:assert/strict');
const { endsInLoop } = require('#lib/jobs/summary/ends-in-loop');
const { useAgent } = require('#support/use-rig');

const LOOP = 'The user has moved to a new flat and likes it there. '.repeat(30);

describe('a summary', () => {
  let rig;
  useAgent((started) => (rig = started));

  const isSummary = ({ system }) => system.includes('running summary');
  const messages = Array.from({ length: 8 }, (_, index) => ({
    role: index % 2 ? 'assistant' : 'user',
    text: 'I moved yesterday.',
    time: '2024-03-05T12:00',
  }));

  it('is a loop only if it repeats itself', () => {
    assert.ok(endsInLoop(LOOP));
    assert.ok(endsInLoop(`Ada asked about pumps, valves and her trip to Oslo. ${'用户搬家了。'.repeat(80)}`));
    const rooms = 'hall kitchen attic cellar garage study porch shed pantry nursery gym lobby loft yard den'.split(' ');
    assert.ok(
      !endsInLoop(
        rooms
          .map((room, index) => `- On 2024-03-${index + 10} the user set the ${room} to ${index + 9} degrees.`)
          .join('\n'),
      ),
    );
    assert.ok(!endsInLoop('Ada moved.'));
  });

  for (const [what, bad] of Object.entries({
    'a loop': LOOP,
    'filtered text': { text: 'Half', finish: 'content_filter' },
  })) {
    it(`is asked for again after ${what}, with each message's date`, async () => {
      await rig.reset({ agent: { context: 'summary', contextSize: 2 } });
      const clock = await rig.startClock();
      const answers = [bad];
      rig.server.script(() => answers.pop() ?? 'Moved on 2024-03-04.');
      await rig.act('messages.add', messages);
      await clock.until(async () =>
        assert.equal((await rig.act('facts.get', { key: '__summary' }))?.value.text, 'Moved on 2024-03-04.'),
      );
      assert.match(rig.server.requests.find(isSummary).lastUser, /2024-03-05 User: I moved yesterday/);
    });
  }
});
