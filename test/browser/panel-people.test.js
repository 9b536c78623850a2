const assert = require('node:assert/strict');
const { editorFixture } = require('./editor-fixture');
const { becomes } = require('./graph-fixture');

const GROUPS = { groupId: 'groupId', groups: 'groups' };
const inFamily = (userId, userName) => ({ userId, userName, groupId: 'family' });

describe('people and groups in the panel', () => {
  const editor = editorFixture();
  const everything = async () => JSON.stringify(await editor.rig.act('export', { all: true }));

  it('finds the sessions of a person, and erases their part of a shared one, leaving no trace in any tab', async () => {
    const { rig } = editor;
    await editor.reset();
    await rig.say('Ann grows tulips', { sessionId: 'hall', userId: 'ann' });
    await rig.say('He keeps bees', { sessionId: 'hall', userId: 'bob' });
    await rig.say('Nobody is here', { sessionId: 'attic' });
    const panel = await editor.panel('Sessions');
    await panel.field('Search session and user ids').fill('bob');
    await becomes(() => panel.rows(), ['hall']);
    await panel.row('hall').click();
    await panel.button('Continue in the chat').click();
    await panel.field('User').fill('bob');
    await panel.says('He keeps bees');
    await panel.show('Sessions');
    await panel.forget("One member's part of it", 'bob');
    await panel.root.getByText(/^Erased .*events from agent\.$/).waitFor();
    await becomes(() => panel.rows(), ['attic', 'hall']);
    const values = await panel.root.locator('input').evaluateAll((inputs) => inputs.map(({ value }) => value).join());
    assert.doesNotMatch((await panel.root.textContent()) + values, /bob|bees/);
    assert.doesNotMatch(await everything(), /bees/);
    assert.match(await everything(), /tulips/);
  });

  it('lists a user whose only turn failed, erases one session of a user, and says when nothing was stored', async () => {
    const { rig } = editor;
    await editor.reset({ memory: { scope: 'user' } });
    await rig.act('facts.set', { key: 'pet', value: 'cat' }, { userId: 'bob' });
    await rig.say('At the desk', { sessionId: 'work', userId: 'bob' });
    await rig.say('On the sofa', { sessionId: 'home', userId: 'bob' });
    rig.server.script(() => ({ status: 400, error: 'Refused' }));
    await rig.send('Anyone there?', { userId: 'cyd' });
    const panel = await editor.panel('Facts');
    await becomes(() => panel.rows(), ['bob', 'cyd']);
    await panel.field('Find or name a user').fill('Bob');
    await panel.row('Bob').click();
    await panel.forget();
    await panel.says('Nothing was erased');

    await panel.show('Sessions');
    await panel.row('work · bob').click();
    await panel.forget();
    await becomes(() => panel.rows(), ["cyd's own session", 'home · bob']);
    assert.deepEqual((await everything()).match(/desk|sofa|"cat"/g).sort(), ['"cat"', 'sofa']);

    await panel.show('Chat');
    await panel.field('User').fill('');
    await panel.says('Enter a user id in the User box');
  });

  it('speaks in a group, shows whose each fact is, and erases a member and then the group', async () => {
    const { rig } = editor;
    await editor.reset({ memory: { scope: 'user' }, agent: GROUPS, action: GROUPS });
    await rig.say('Hello all', inFamily('ann', 'Ann'));
    await rig.act('facts.set', { key: 'allergy', value: 'nuts' }, inFamily('ann'));
    await rig.act('facts.set', { key: 'allergy', value: 'milk' }, inFamily('bob'));
    await rig.act('facts.set', { key: 'secret_wish', value: 'telescope' }, { userId: 'bob' });
    const panel = await editor.panel('Chat');
    await panel.field('User').fill('bob');
    await panel.button('Speak in a group, or read groups').click();
    await panel.field('Group').fill('family');
    await panel.field('Name').fill('Bob');
    await panel.chat('Hello Ann');
    await becomes(() => panel.bubbles(), ['Hello all', 'ok', 'Hello Ann', 'ok']);
    assert.match(rig.prompt.lastUser, /Bob #\w{6}: Hello Ann/);
    await panel.show('Sessions');
    await becomes(() => panel.rows(), ['Group family']);

    await panel.show('Facts');
    await becomes(() => panel.rows(), ['Group family', 'ann', 'bob']);
    await panel.row('Group family').click();
    await panel.button('Add a fact').click();
    await panel.field('Key').fill('dinner');
    await panel.field('Value').fill('Friday');
    await panel.button('Save').click();
    await panel.button('Edit allergy').last().click();
    await panel.field('Value').fill('eggs');
    await panel.button('Save').click();
    await becomes(() => panel.facts(), ['dinner = Friday', 'allergy = nuts', 'allergy = eggs']);
    const owners = await panel.content.locator('.am-whose').allTextContents();
    assert.deepEqual(
      owners.map((text) => text.split(' · ')[0]),
      ['Everyone', 'Ann (ann)', 'Bob (bob)'],
    );

    await panel.forget("One member's part of it", 'bob');
    await panel.row('Group family').click();
    await becomes(() => panel.facts(), ['dinner = Friday', 'allergy = nuts']);
    await panel.forget();
    await becomes(() => panel.rows(), ['bob']);
    assert.deepEqual((await everything()).match(/nuts|Friday|Hello|telescope/g), ['telescope']);
  });
});
