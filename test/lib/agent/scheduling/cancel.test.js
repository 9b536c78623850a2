const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { assertError, gate, useAgent } = require('#support/use-rig');

describe('cancelling', () => {
  let rig;
  useAgent((started) => (rig = started));

  it("stops one user's running and waiting turns of a session, and nobody else's", async () => {
    await rig.reset({ memory: { scope: 'user' } });
    const answer = gate();
    rig.server.script(() => answer);
    const [ann, bob] = ['ann', 'bob'].map((userId) => ({ userId, sessionId: 's' }));
    const turns = [rig.send('One', ann), rig.send('Two', ann)];
    const other = rig.send('Three', bob);
    await eventually(() => assert.equal(rig.server.requests.length, 2));
    assert.equal(await rig.act('turn.cancel', undefined, ann), 2);
    for (const reply of await Promise.all(turns)) assertError(reply, 'interrupted', /cancelled/);
    answer.open('ok');
    assert.equal((await other).payload, 'ok');
    assert.equal(await rig.act('turn.cancel', undefined, ann), 0);
    await rig.say('Four', ann);
    assert.deepEqual(rig.heard, ['Four']);
  });
});
