const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { eventually } = require('#harness/eventually');
const { deployExample } = require('#support/drive-example');
const { isExtraction, useAgent } = require('#support/use-rig');

const EXAMPLE = '19 - Reminders';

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
    const { click, shownBy } = await deployExample(rig, EXAMPLE);
    async function tick() {
      await rig.nodeRed.post('/inject/example-remind-tick');
      await sleep(200);
      return shownBy('remind-reminder');
    }

    assert.equal(await click('remind-ask', 'remind-reply'), 'I will.');
    await eventually(async () => assert.deepEqual(await tick(), ['Take the bread out of the oven']));
    await deployExample(rig, EXAMPLE);
    assert.deepEqual(await tick(), ['Take the bread out of the oven']);
  });
});
