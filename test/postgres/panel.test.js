const assert = require('node:assert/strict');
const { editorFixture } = require('../browser/editor-fixture');
const { becomes } = require('../browser/graph-fixture');

const GROUPS = { groupId: 'groupId' };

describe('the panel on PostgreSQL', () => {
  const editor = editorFixture();

  it('chats, traces, searches, pages, edits and forgets', async () => {
    const { rig } = editor;
    await editor.reset({ memory: { scope: 'user' }, agent: GROUPS, action: GROUPS });
    assert.equal(rig.storage.engine, 'postgres');
    const facts = Array.from({ length: 60 }, (_, index) => ({ key: `shelf_${index + 10}`, value: index }));
    await rig.act('facts.set', facts, { userId: 'Zoë', groupId: -100 });
    await rig.say('Hello all', { userId: 'Zoë', groupId: -100 });
    await rig.act('graph.merge', { entities: [{ name: 'Lamp' }] });
    const panel = await editor.panel('Graph');
    await panel.says('1 entity');

    await panel.show('Chat');
    await panel.chat('Hello');
    await becomes(() => panel.bubbles(), ['Hello', 'ok']);
    await panel.content.getByRole('button', { name: /^Trace/ }).click();
    await panel.says('Model call');

    await panel.show('Sessions');
    await becomes(() => panel.rows(), ['editor · editor', 'Group -100']);
    await panel.field('Search session and user ids').fill('ZOË');
    await becomes(() => panel.rows(), ['Group -100']);

    await panel.show('Facts');
    await becomes(() => panel.rows(), ['Group -100', 'Zoë', 'editor']);
    await panel.row('Group -100').click();
    await panel.button('Show more').click();
    await panel.button('Edit shelf_69').click();
    await panel.field('Value').fill('"full"');
    await panel.button('Save').click();
    await panel.field('Search facts').fill('FULL');
    await becomes(() => panel.facts(), ['shelf_69 = full']);
    await panel.forget('One member, here and everywhere else', 'Zoë');
    await becomes(() => panel.rows(), ['editor']);
  });
});
