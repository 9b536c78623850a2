const assert = require('node:assert/strict');
const { exportedNode, selectNode } = require('#harness/browser');
const { undo } = require('#harness/editor-actions');
const { agent, tool } = require('#harness/http-flows');
const { callsTools } = require('#support/use-rig');
const { editorFixture } = require('./editor-fixture');
const { becomes } = require('./graph-fixture');

const HALL = { sessionId: 'hall' };

describe('the panel', () => {
  const editor = editorFixture();
  const storedFacts = (ids) => editor.rig.act('facts.list', {}, ids);

  it('adds, searches and deletes facts, and forgets a user, asking first', async () => {
    await editor.reset({ memory: { scope: 'user' } });
    await editor.rig.act('facts.set', { key: 'pet', value: 'cat' }, { userId: 'bob' });
    const panel = await editor.panel('Facts');
    await panel.field('Find or name a user').fill('ada');
    await panel.row('ada').click();
    await panel.button('Add a fact').click();
    await panel.field('Key').fill('shift');
    await panel.field('Value').fill('{"from": 6');
    await panel.field('Format').selectOption('json');
    await panel.button('Save').click();
    await panel.says('This is not JSON');
    await panel.field('Value').fill('{"from": 6}');
    await panel.field('Value').press('ControlOrMeta+Enter');
    await panel.button('Add a fact').click();
    await panel.field('Key').fill('password');
    await panel.field('Value').fill('Rex the dog');
    await panel.button('Save').click();
    await panel.says('credential');
    await panel.field('Key').fill('pet');
    await panel.field('Key').press('Enter');
    await becomes(() => panel.facts(), ['pet = Rex the dog', 'shift = {"from":6}']);

    await panel.field('Search facts').fill('rex');
    await becomes(() => panel.facts(), ['pet = Rex the dog']);
    await panel.button('Delete pet').click();
    await panel.answer('Cancel');
    assert.equal((await storedFacts({ userId: 'ada' })).length, 2);
    await panel.button('Delete pet').click();
    await panel.answer('Delete');
    await panel.says('Nothing matches');
    assert.deepEqual(await storedFacts({ userId: 'ada' }), [{ key: 'shift', kind: 'fact', value: { from: 6 } }]);

    await panel.button('Forget…').click();
    await panel.answer('Forget');
    await becomes(() => storedFacts({ userId: 'ada' }), []);
    assert.equal((await storedFacts({ userId: 'bob' })).length, 1);
  });

  it('keeps a half-typed edit through live updates and the large view, and fetches nothing while hidden', async () => {
    const { rig } = editor;
    await editor.reset();
    await rig.act('facts.set', { key: 'pet', value: 'cat' }, HALL);
    const panel = await editor.panel('Facts');
    const { page } = panel;
    await panel.row('hall').click();
    await panel.button('Edit pet').click();
    await panel.field('Value').fill('half typ');
    await rig.act('facts.set', { key: 'town', value: 'Rome' }, HALL);
    await becomes(() => panel.facts(), ['pet = cat', 'town = Rome']);
    await page.keyboard.type('ed');
    await panel.root.getByRole('button', { name: 'Open the large view' }).click();
    await panel.row('hall').waitFor();
    await page.keyboard.press('Escape');
    await panel.row('hall').waitFor({ state: 'hidden' });
    await panel.button('Save').click();
    await becomes(() => panel.facts(), ['pet = half typed', 'town = Rome']);

    await page.evaluate('RED.sidebar.show("info"); RED.sidebar.show("help"); new Promise(requestAnimationFrame)');
    await panel.root.waitFor({ state: 'hidden' });
    await page.evaluate(`window.asked = []; $(document).on('ajaxSend', (event, xhr, { url }) => asked.push(url));
      RED.comms.subscribe('agent-memory/changed', () => setTimeout(() => (window.isTold = true), 500))`);
    await rig.act('facts.delete', { key: 'town' }, HALL);
    await page.waitForFunction('window.isTold');
    assert.doesNotMatch(await page.evaluate('asked.join()'), /agent-memory/);
    await page.evaluate('RED.actions.invoke("agent-memory:show-panel")');
    await becomes(() => panel.facts(), ['pet = half typed']);
  });

  it('pages a long conversation, refuses a review with a reason, and continues in the chat', async () => {
    const { rig } = editor;
    await editor.reset({ agent: { tools: ['lamp'] }, nodes: [tool('lamp', { approval: true })] });
    for (let turn = 1; turn <= 21; turn += 1) await rig.say(`Message ${turn}`, HALL);
    const panel = await editor.panel('Sessions');
    await panel.row('hall').click();
    await becomes(async () => (await panel.bubbles())[0], 'Message 2');
    await panel.button('Show earlier turns').click();
    await becomes(async () => (await panel.bubbles())[0], 'Message 1');

    rig.server.script(callsTools({ name: 'lamp', input: {} }));
    await rig.say('Lamp on', HALL);
    await panel.field('Reason').fill('Everyone is asleep');
    await panel.button('Refuse').click();
    await becomes(async () => (await panel.bubbles()).at(-1).includes('Everyone is asleep'), true);

    rig.server.script(() => 'ok');
    await panel.button('Continue in the chat').click();
    await panel.chat('Good night');
    await becomes(async () => (await panel.bubbles()).slice(-2), ['Good night', 'ok']);
    assert.ok(rig.heard.includes('Message 21'));
  });

  it('is worked by keys that never reach the flows, and its flow edits join the undo', async () => {
    await editor.reset({ nodes: [agent('peer')] });
    const panel = await editor.panel();
    const { page } = panel;
    const shares = async () => (await exportedNode(page, 'agent')).memoryShares?.map((share) => share.permission) ?? [];
    await selectNode(page, 'agent');
    await panel.show('Graph');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('Delete');
    await panel.button('Share').press('Enter');
    await panel.says('There is no further agent to share with.');
    await page.keyboard.press('Delete');
    await panel.field('Access').selectOption('write');
    assert.deepEqual(await shares(), ['write']);
    await page.keyboard.press('ControlOrMeta+z');
    assert.deepEqual(await shares(), ['read']);

    await panel.agentPicker.selectOption('peer');
    await panel.says('tab · Read only');
    await undo(page);
    await panel.says('No agent shares its graph with this one.');
    assert.equal(await page.evaluate('RED.nodes.dirty()'), false);
  });

  it("tells a subflow's instances apart, and deletes the memory that a removed one left", async () => {
    const instance = (id, name) => ({ id, name, type: 'subflow:room' });
    const room = [{ id: 'room', type: 'subflow', name: 'Room', in: [], out: [] }, agent('butler', { z: 'room' })];
    await editor.reset({ nodes: [...room, instance('one', 'Hall'), instance('two', 'Attic')] });
    let panel = await editor.panel('Chat');
    await panel.agentPicker.selectOption({ label: 'Attic › butler' });
    await panel.chat('Dust the boxes');
    await panel.says('tokens');
    await panel.agentPicker.selectOption({ label: 'Hall › butler' });
    await panel.says('Talk to the deployed agent');

    await editor.rig.deploy({ nodes: [...room, instance('one', 'Hall')] });
    panel = await editor.panel('Settings');
    await panel.says('two-butler');
    await panel.button('Delete…').click();
    await panel.answer('Delete');
    await panel.says('There is none.');
  });
});
