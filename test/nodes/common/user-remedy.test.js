const { assertError, useAgent } = require('#support/use-rig');

describe('a remedy', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('names the property that the node reads its user from', async () => {
    const fromPayload = { userId: 'payload.user', userMessage: 'payload.message' };
    await rig.reset({ memory: { scope: 'user' }, agent: fromPayload, action: { userId: '' } });
    assertError(await rig.send({ message: 'Hi' }), 'user-required', /Set msg\.payload\.user,/);
    assertError(await rig.post('/memory', { action: 'facts.list' }), 'user-required', /Set the node's "User id"/);
  });

  it("names what a review's answer lacks, and not the message", async () => {
    await rig.reset();
    assertError(await rig.post('/chat', { review: { id: 'one' } }), 'invalid-input', /approved/);
  });
});
