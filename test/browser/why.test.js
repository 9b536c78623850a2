const assert = require('node:assert/strict');
const { GraphPage } = require('#harness/graph-page');
const { OTHER_AGENT, triple } = require('#support/graph-driver');
const { extracting, linksOf, teach } = require('#support/graph-helpers');
const { editorFixture } = require('./editor-fixture');
const { becomes, shows } = require('./graph-fixture');

const ada = { userId: 'ada' };

describe('"Why did it say that?"', () => {
  const editor = editorFixture();

  it('shows what a reply and a call in its trace were given, and forgets each kind of it', async () => {
    await editor.reset({
      memory: { scope: 'user' },
      agent: { persistentMemoryEnabled: true, recallEnabled: true, contextSize: 0 },
    });
    const { rig } = editor;
    rig.server.script(extracting());
    await teach(rig, 'I like Sencha.', { ...ada, sessionId: 'earlier' });
    await rig.act('facts.set', { key: 'cup', value: '<b>large</b>' }, ada);
    await rig.act('documents.add', { name: 'tea.txt', content: 'Sencha is brewed at 70 degrees.' });
    await teach(rig, 'How is Sencha brewed?', { ...ada, sessionId: 'today' });

    const panel = await editor.panel('Sessions');
    await panel.row('today · ada').click();
    const row = (text) =>
      panel.content.locator('.am-given').filter({ has: panel.page.locator('p', { hasText: text }) });
    await panel.content.getByRole('button', { name: /^Trace/ }).click();
    await panel.content.locator('.am-step summary', { hasText: 'scripted' }).first().click();
    await row('cup: <b>large</b>').waitFor();
    await panel.content.getByRole('button', { name: /^Trace/ }).click();

    await panel.button('Why did it say that?').click();
    await row(/likes Sencha/)
      .getByText('From “I like Sencha.”')
      .waitFor();
    for (const text of ['cup:', /likes Sencha/, '70 degrees', 'user: I like Sencha']) {
      await row(text).getByRole('button', { name: 'Forget', exact: true }).click();
      await panel.answer('Forget');
      await row(text).waitFor({ state: 'detached' });
    }
    await panel.says('changed or forgotten since');
    assert.deepEqual(await rig.act('facts.list', {}, ada), []);
    assert.deepEqual(await linksOf(rig, ada), []);
    assert.deepEqual(await rig.act('documents.list'), []);
    await becomes(() => rig.act('events.list', {}, { ...ada, sessionId: 'earlier' }), []);
  });

  it('opens the very entity, relationship or note in its layer, and a shared one at its owner', async () => {
    const [other, ...routes] = OTHER_AGENT;
    await editor.reset({
      memory: { scope: 'user' },
      agent: { persistentMemoryEnabled: true, graphScope: 'user' },
      nodes: [{ ...other, memoryShares: [{ peerCanvasNodeId: 'agent', permission: 'read' }] }, ...routes],
    });
    const { rig } = editor;
    const own = {
      entities: [{ name: 'Van', type: 'vehicle', properties: { colour: 'red' } }],
      relationships: [triple('Van', 'parked_in', 'Graz', { validTo: '2012' })],
      notes: [{ kind: 'event', text: 'The Van got tyres', about: ['Van'] }],
    };
    await rig.act('graph.merge', { entities: [{ name: 'Kettle' }] }, { userId: 'aaron' });
    await rig.act('graph.merge', own, ada);
    await rig.act('graph.merge', { relationships: [triple('Van', 'insured_by', 'Acme')] }, ada, '/other');
    rig.server.script(extracting());
    await teach(rig, 'Where was the Van parked before?', { ...ada, sessionId: 'today' });

    const panel = await editor.panel('Sessions');
    const graph = new GraphPage(panel.page);
    await panel.row('today · ada').click();
    await panel.button('Why did it say that?').click();
    const lines = { colour: 'Van', parked_in: 'parked in', 'got tyres': 'Event', insured_by: 'insured by' };
    for (const [line, title] of Object.entries(lines)) {
      await panel.show('Sessions');
      await panel.content.locator('.am-given', { hasText: line }).getByRole('button', { name: 'Correct' }).click();
      await graph.showsDetailsOf(title);
      await shows(graph.root.getByTitle('Choose a layer'), 'User ada');
    }
    assert.equal(await panel.agentPicker.inputValue(), 'other');
  });
});
