const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { assertError } = require('#support/use-rig');
const { filler, promptOf } = require('./real-agent');

/** One old turn of about this many tokens, then three short ones. */
function addLongHistory({ rig }, tokens) {
  const texts = [filler(tokens), 'Name a tree.', 'Name a river.', 'Name a mountain.'];
  const turnOf = (text) => [
    { role: 'user', text },
    { role: 'assistant', text: 'As you wish.' },
  ];
  return rig.act('messages.add', texts.flatMap(turnOf));
}

/** For a server that has `contextTokens` and refuses more. */
function checkOverflow(agent, contextTokens, model = {}) {
  it('leaves out old history that overflows the context, and warns', async () => {
    await agent.reset({ model });
    await addLongHistory(agent, contextTokens * 1.2);
    const reply = await agent.rig.say('Name a city.');
    assert.match(reply.agent.warnings.join('\n'), /history/);
    assert.match(promptOf(agent.calls.at(-1)), /Name a mountain/);
    assert.doesNotMatch(promptOf(agent.calls.at(-1)), /apple river/);
  });

  it('refuses a message that is larger than the context, and goes on afterwards', async () => {
    await agent.reset({ model });
    assertError(await agent.rig.send(filler(contextTokens * 1.2)), 'model-error', /context/i);
    await eventually(() => assert.match(agent.statuses.join('\n'), /context|too long/i));
    await agent.rig.say('Name a city.');
  });
}

module.exports = { addLongHistory, checkOverflow };
