const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { deployExample } = require('#support/drive-example');
const { isExtraction, useAgent } = require('#support/use-rig');

const EXAMPLE = '19 - Reminders';

/** Debug nodes that show when a round has looked at the notes, and when it has marked them. */
const WATCHERS = ['due', 'mark']
  .flatMap((step) => [
    { id: `after-${step}`, type: 'complete', scope: [`example-remind-${step}`], wires: [[`example-${step}-done`]] },
    { id: `example-${step}-done`, type: 'debug', complete: '_msgid', wires: [] },
  ])
  .map((node) => ({ ...node, z: 'example-remind-tab' }));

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
    const { click, shownBy } = await deployExample(rig, EXAMPLE, WATCHERS);
    // Real rounds are a minute apart, so each must end before the next begins.
    async function tick() {
      await click('remind-tick', 'due-done');
      await eventually(() => assert.equal(shownBy('mark-done').length, shownBy('remind-reminder').length));
      return shownBy('remind-reminder');
    }

    assert.equal(await click('remind-ask', 'remind-reply'), 'I will.');
    await eventually(async () => assert.deepEqual(await tick(), ['Take the bread out of the oven']));
    await deployExample(rig, EXAMPLE, WATCHERS);
    assert.deepEqual(await tick(), ['Take the bread out of the oven']);
  });
});
