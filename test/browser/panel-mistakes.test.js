const assert = require('node:assert/strict');
const { canvasNode, deploy, exportedNode, selectNode } = require('#harness/browser');
const { freePort } = require('#harness/free-port');
const { agent, tool } = require('#harness/http-flows');
const { callsTools } = require('#support/use-rig');
const { editorFixture } = require('./editor-fixture');
const { becomes, shows } = require('./graph-fixture');

const HALL = { sessionId: 'hall' };
const statusOf = (page, id) => canvasNode(page, id).locator('.red-ui-flow-node-status-label');

describe('mistakes in the panel', () => {
  const editor = editorFixture();

  describe('on facts', () => {
    const long = `${'Feed the bees. '.repeat(100)}The end`;
    const setFact = (key, value) => editor.rig.act('facts.set', { key, value }, HALL);
    const stored = (key) => editor.rig.act('facts.get', { key }, HALL);
    let panel;

    before(async () => {
      await editor.reset({ nodes: [agent('other', { x: 300, y: 480 })] });
      await Promise.all([setFact('drink', 'tea'), setFact('routine', long)]);
      panel = await editor.panel('Facts');
      await panel.row('hall').click();
    });

    it('never bring back an old value, and warn before overwriting a new one', async () => {
      await panel.button('Edit drink').click();
      await panel.field('Kind').fill('taste');
      await setFact('drink', 'coffee');
      await panel.button('Save').click();
      await becomes(() => stored('drink'), { key: 'drink', kind: 'taste', value: 'coffee' });

      await panel.says('taste');
      await panel.button('Edit drink').click();
      await panel.field('Value').fill('water');
      await setFact('drink', 'juice');
      await panel.button('Save').click();
      await panel.says('this fact was changed to "juice"');
      await panel.button('Save').click();
      await becomes(async () => (await stored('drink')).value, 'water');
    });

    it('change, double and hide nothing in silence', async () => {
      async function save(key, value, message) {
        await panel.field('Key').fill(key);
        await panel.field('Value').fill(value);
        await panel.button('Save').click();
        await panel.says(message);
      }
      await panel.button('Add a fact').click();
      await panel.field('Format').selectOption('json');
      await save('serial', '1234567890123456789', 'The number 1234567890123456789 cannot be stored exactly.');
      await save('serial', '[1e999]', 'The number 1e999 cannot');
      await save('drink ', '1', 'starts or ends with a space');
      await save('__note', '"1e999"', '__note');
      await becomes(async () => (await panel.facts())[0], '__note = 1e999');
    });

    it('mark a value that is cut, and show all of it', async () => {
      await panel.button('Show all 1,507 characters').click();
      assert.equal((await panel.facts()).at(-1), `routine = ${long}`);
    });

    it('keep a half-filled form while another agent is shown, and ask before dropping it', async () => {
      await panel.button('Add a fact').click();
      await panel.field('Key').fill('half');
      await selectNode(panel.page, 'other');
      await panel.says('No facts yet');
      await selectNode(panel.page, 'agent');
      assert.equal(await panel.field('Key').inputValue(), 'half');
      await panel.button('Back to the list').click();
      await panel.answer('Cancel');
      assert.equal(await panel.field('Key').inputValue(), 'half');
    });
  });

  it('remove one share on a double click, and say that an undo needs a Deploy', async () => {
    const memoryShares = ['one', 'two'].map((peerCanvasNodeId) => ({ peerCanvasNodeId, permission: 'read' }));
    await editor.reset({ agent: { memoryShares }, nodes: [agent('one'), agent('two')] });
    const panel = await editor.panel('Sharing');
    const { page } = panel;
    const peers = async () => (await exportedNode(page, 'agent')).memoryShares.map((share) => share.peerCanvasNodeId);
    await panel.button('Stop sharing with one').dblclick({ delay: 60 });
    assert.deepEqual(await peers(), ['two']);
    await panel.content.getByLabel('Its documents too').first().check();
    assert.equal((await exportedNode(page, 'agent')).memoryShares[0].documents, true);
    await deploy(page, panel.button('Deploy'));
    await panel.button('Deploy').waitFor({ state: 'detached' });
    await panel.content.getByLabel('Its documents too').first().focus();
    for (const _ of [1, 2]) await page.keyboard.press('ControlOrMeta+z');
    assert.deepEqual(await peers(), ['one', 'two']);
    await panel.says('Changes take effect after Deploy.');
  });

  it("keep an open review in the node's status, clear a mended tool's, and name a broken one", async () => {
    const { rig } = editor;
    const withFan = (parameters) => ({
      agent: { tools: ['lamp', 'fan'] },
      nodes: [tool('lamp', { approval: true }), tool('fan', { name: 'Roof fan', parameters, x: 300, y: 640 })],
    });
    await editor.reset(withFan({ properties: { speed: { enum: [] } } }));
    const page = await editor.load();
    await shows(statusOf(page, 'fan'), 'invalid-config');
    rig.server.script(callsTools({ name: 'lamp', input: {} }));
    const { review } = await rig.say('Lamp on', HALL);
    rig.server.script(() => 'ok');
    const { agent: run } = await rig.say('Hello', { sessionId: 'attic' });
    assert.match(run.warnings.join(), /The tool "Roof fan" is not running/);
    await shows(statusOf(page, 'agent'), 'waiting for review');

    await rig.deploy(withFan({}));
    await statusOf(page, 'fan').waitFor({ state: 'hidden' });
    await shows(statusOf(page, 'agent'), 'waiting for review');
    await rig.post('/chat', { review: { id: review.id, approved: true } });
    await shows(statusOf(page, 'agent'), 'tokens');
  });

  it("tell a wrong port, path, model and key apart, in the status and in Debug's first line", async () => {
    const { rig } = editor;
    const inject = { id: 'ask', type: 'inject', props: [{ p: 'payload' }], payload: 'Hi', payloadType: 'str' };
    const cases = {
      port: [{ baseUrl: `http://127.0.0.1:${await freePort()}/v1` }, /port/],
      path: [{ baseUrl: rig.server.url.replace('/v1', '/v2') }, /path/i],
      name: [{ model: 'unknown' }, /model/i],
      key: [{ model: 'locked' }, /key/i],
    };
    const nodes = Object.entries(cases).flatMap(([id, [changes]], index) => [
      {
        id: `${id}-model`,
        type: 'agent-model',
        provider: 'openai-compatible',
        baseUrl: rig.server.url,
        model: 'm',
        ...changes,
      },
      agent(id, { model: `${id}-model`, x: 300, y: 340 + index * 50 }),
    ]);
    await editor.reset({ nodes: [...nodes, { ...inject, wires: [Object.keys(cases)] }] });
    rig.server.script(({ body }) =>
      body.model === 'locked'
        ? { status: 401, error: 'Incorrect API key' }
        : { status: 404, error: 'The model "unknown" does not exist' },
    );
    const page = await editor.load();
    await page.evaluate('RED.sidebar.show("debug")');
    await rig.nodeRed.post('/inject/ask');
    const statuses = new Set();
    for (const [id, [, cause]] of Object.entries(cases)) {
      await shows(statusOf(page, id), 'model-error');
      statuses.add(await statusOf(page, id).textContent());
      const line = page.locator(`.red-ui-debug-msg-node-${id} .red-ui-debug-msg-payload`).first();
      assert.match((await line.innerText()).match(/message: "([^"]*)/)[1], cause);
    }
    assert.equal(statuses.size, 4);
    rig.server.rejections.length = 0;
  });
});
