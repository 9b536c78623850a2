const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { driveExample, withLoggedDebug } = require('#support/drive-example');
const { readExample, withModelUrl } = require('#support/examples');
const { isExtraction, useAgent } = require('#support/use-rig');

const EXAMPLE = '19 - Reminders';

/** The example, with Debug nodes that show when a round has looked at the notes and when it has marked them. */
async function deployWatched({ nodeRed, server }) {
  const nodes = withModelUrl(readExample(EXAMPLE), server.url);
  const z = 'example-remind-tab';
  const watchers = ['due', 'mark'].flatMap((step) => [
    { id: `after-${step}`, z, type: 'complete', scope: [`example-remind-${step}`], wires: [[`example-${step}-done`]] },
    { id: `example-${step}-done`, z, type: 'debug', complete: '_msgid', wires: [] },
  ]);
  await nodeRed.deploy([...nodes, ...watchers].map(withLoggedDebug));
  return driveExample(nodeRed);
}

describe('the example of reminders', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('sends a note once when it is due, and none that is past or still to come', async () => {
    const note = (text, time) => ({ kind: 'event', text, time, evidence: 'take the bread out of the oven' });
    const notes = () => [
      note('Take the bread out of the oven', new Date(Date.now() + 1).toISOString()),
      note('The oven was cleaned', '2020-03-04'),
      note('Have the oven serviced', '2999-03-04'),
    ];
    rig.server.script((request) => (isExtraction(request) ? { json: { notes: notes() } } : 'I will.'));
    const { click, shownBy } = await deployWatched(rig);
    // Real rounds are a minute apart, so each must end before the next begins.
    async function tick() {
      await click('remind-tick', 'due-done');
      await eventually(() => assert.equal(shownBy('mark-done').length, shownBy('remind-reminder').length));
      return shownBy('remind-reminder');
    }

    assert.equal(await click('remind-ask', 'remind-reply'), 'I will.');
    await eventually(async () => assert.deepEqual(await tick(), ['Take the bread out of the oven']));
    await deployWatched(rig);
    assert.deepEqual(await tick(), ['Take the bread out of the oven']);
  });
});
