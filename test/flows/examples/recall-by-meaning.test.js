const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { deployExample, given } = require('#support/drive-example');
const { byTopic } = require('#support/meaning-helpers');
const { useAgent } = require('#support/use-rig');

describe('the example of recall by meaning', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('finds the allergy from a question about food', async () => {
    rig.server.script(() => 'Peanuts.');
    rig.server.embed(byTopic);
    const { click } = await deployExample(rig, '13 - Recall by meaning');
    assert.equal((await click('meaning-fill', 'meaning-stored')).length, 3);
    await eventually(async () => assert.match((await click('meaning-search', 'meaning-found'))[0].text, /peanuts/));
    assert.equal(await click('meaning-ask', 'meaning-reply'), 'Peanuts.');
    assert.match(given(rig.prompt), /allergic to peanuts/);
  });
});
