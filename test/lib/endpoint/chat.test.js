const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { tool } = require('#harness/http-flows');
const { dataUrl, imagePart, PNG } = require('#support/media-files');
const { pay, paymentsIn, payTool, unanswered } = require('#support/review-helpers');
const { storedText } = require('#support/stored-text');
const { call, shapeOf } = require('#support/tool-helpers');
const { clientOf, complete, conversation, KEYS, withEndpoint } = require('#support/use-endpoint');
const { callsTools, echo, isExtraction, useAgent } = require('#support/use-rig');

const ANN = { userId: 'ann' };
const toolNamed = (name) => ({ type: 'function', function: { name, parameters: { type: 'object', properties: {} } } });
const tools = [toolNamed('lamp')];
const resultOf = ({ tool_calls: [{ id }] }, content) => ({ role: 'tool', tool_call_id: id, content });

describe("the endpoint, to OpenAI's client", () => {
  let rig;
  let client;
  useAgent((started) => (client = clientOf((rig = started))));
  const reset = (changes) => rig.reset(withEndpoint(changes));
  const ask = async (messages, more) => (await complete(client, messages, more)).choices[0].message;
  const stream = (messages, more) =>
    client.chat.completions.stream({ model: 'agent', messages: conversation(...messages), ...more });
  const learning = (script) => rig.server.script((request) => (isExtraction(request) ? { json: {} } : script(request)));
  const events = (ids = ANN) => rig.act('events.list', { limit: 100 }, ids);

  async function stored() {
    await rig.act('flush', undefined, ANN);
    const said = (await events()).filter(({ method }) => /^agent\.(request|response)/.test(method));
    return { texts: said.map(({ content }) => content.text), learnt: rig.server.requests.filter(isExtraction).length };
  }

  it('lists its models', async () => {
    await reset({ agent: { name: 'Family bot' } });
    assert.deepEqual(
      (await client.models.list()).data.map(({ id }) => id),
      ['Family bot', 'Family bot:plain'],
    );
    assert.equal((await client.models.retrieve('Family bot:plain')).object, 'model');
  });

  it("answers with the request's messages as the history, and adds its instruction and memory", async () => {
    await reset({ agent: { systemInstruction: 'Be brief.' } });
    await rig.act('facts.set', { key: 'city', value: 'Graz' }, ANN);
    await rig.say('Said by wire', ANN);
    rig.server.script(() => ({ text: 'Fine.', usage: { input: 7, output: 2, cached: 3 }, finish: 'length' }));
    const system = { role: 'system', content: 'Speak German.' };
    const { choices, usage, object } = await complete(client, ['Hi', 'Hello', 'How is it?', system], {
      temperature: 1,
    });
    assert.deepEqual(
      [object, choices[0].message.content, choices[0].finish_reason],
      ['chat.completion', 'Fine.', 'length'],
    );
    assert.deepEqual([usage.prompt_tokens, usage.total_tokens, usage.prompt_tokens_details.cached_tokens], [7, 9, 3]);
    assert.deepEqual(rig.heard, ['Hi', 'Hello', 'How is it?']);
    assert.match(rig.prompt.system, /^Be brief\.\n\nSpeak German\.[^]*Graz/);
    assert.deepEqual((await stored()).texts, ['Said by wire', 'ok', 'How is it?', 'Fine.']);
  });

  it("streams, with the agent's own tools run inside", async () => {
    await reset();
    const write = call('memory_write', { key: 'city', value: 'Graz' });
    rig.server.script(({ last }) =>
      last.role === 'tool' ? 'It is noted.' : { text: 'One moment.', toolCalls: [write] },
    );
    const pieces = [];
    const running = stream(['I live in Graz'], { stream_options: { include_usage: true } });
    const { choices, usage } = await running.on('content', (piece) => pieces.push(piece)).finalChatCompletion();
    assert.equal(choices[0].message.content, 'One moment.\n\nIt is noted.');
    assert.deepEqual([choices[0].finish_reason, choices[0].message.tool_calls], ['stop', undefined]);
    assert.ok(pieces.length > 2 && usage.total_tokens > 0);
    assert.match(JSON.stringify(await rig.act('facts.list', undefined, ANN)), /Graz/);
  });

  it('stores and learns each message once, through regenerations and edits', async () => {
    await reset({ agent: { persistentMemoryEnabled: true, recallEnabled: true } });
    learning(echo);
    const start = ['I keep bees', 're: I keep bees'];
    for (const messages of [
      [start[0]],
      [start[0]],
      [...start, 'Two hives'],
      [...start, 'Three hives'],
      [...start, 'Two hives'],
    ])
      assert.equal((await ask(messages)).content, `re: ${messages.at(-1)}`);
    assert.doesNotMatch(rig.prompt.system, /Two hives|bees/);
    const texts = [...start, 'Two hives', 're: Two hives', 'Three hives', 're: Three hives'];
    assert.deepEqual(await stored(), { texts, learnt: 3 });
    await ask(['How many hives?']);
    assert.match(rig.prompt.system, /Three hives/);
  });

  it('takes a chat that only begins alike for a new one', async () => {
    await reset();
    const clock = await rig.startClock();
    for (const text of ['I took my pill', 'Other', 'I took my pill']) await ask([text]);
    await clock.leap(11 * 60_000);
    await ask(['I took my pill']);
    assert.equal((await stored()).texts.filter((text) => text === 'I took my pill').length, 3);
  });

  for (const streams of [false, true]) {
    it(`returns the caller's tools${streams ? ' in a stream' : ''}, and goes on after a restart`, async () => {
      const ran = `RAN ${streams}.`;
      const count = tool('count', {}, `node.warn('${ran}'); msg.payload = 'seven'; return msg;`);
      await reset({ agent: { tools: ['count'], persistentMemoryEnabled: true, maxIterations: 2 }, nodes: [count] });
      const steps = [
        [call('count'), call('lamp', { on: true })],
        [call('lamp'), call('lamp', { room: 2 })],
      ];
      learning(({ messages }) => {
        const toolCalls = steps[messages.filter((it) => it.toolCalls?.length).length];
        return toolCalls ? { toolCalls } : 'Done.';
      });
      const next = async (messages) =>
        (await (streams ? stream(messages, { tools }).finalChatCompletion() : complete(client, messages, { tools })))
          .choices[0];
      async function converse() {
        const first = await next(['Light, please']);
        assert.equal(first.finish_reason, 'tool_calls');
        assert.deepEqual(
          first.message.tool_calls.map((it) => [it.function.name, it.function.arguments]),
          [['lamp', '{"on":true}']],
        );
        await rig.nodeRed.restart();
        const messages = ['Light, please', first.message, resultOf(first.message, 'lit')];
        const { message } = await next(messages);
        const results = message.tool_calls.map((it) => resultOf({ tool_calls: [it] }, 'also lit'));
        assert.equal((await next([...messages, message, ...results])).message.content, 'Done.');
      }
      const shape = [
        'user: Light, please',
        'count+lamp',
        'tool: seven',
        'tool: lit',
        'lamp+lamp',
        'tool: also lit',
        'tool: also lit',
      ];
      for (const times of [1, 2]) {
        await converse();
        assert.deepEqual(shapeOf(rig.prompt.messages), shape);
        assert.equal(rig.nodeRed.log().split(ran).length - 1, times);
        assert.deepEqual(await stored(), { texts: ['Light, please', 'Done.'], learnt: 1 });
      }
      assert.match(rig.server.requests.find(isExtraction).lastUser, /seven/);
      await rig.say('And now?', ANN);
      assert.deepEqual(shapeOf(rig.prompt.messages), [...shape, 'assistant: Done.', 'user: And now?']);
    });
  }

  it('takes results of calls that it never made, and keeps an abandoned round trip out of history', async () => {
    await reset();
    rig.server.script(callsTools(call('lamp')));
    const { tool_calls: calls } = await ask(['Abandoned'], { tools });
    const made = { role: 'assistant', content: null, tool_calls: calls };
    assert.equal((await ask(['Elsewhere', made, resultOf(made, 'lit')], { tools })).content, 'lit');
    rig.server.script(() => 'ok');
    await rig.say('Next', ANN);
    assert.deepEqual(rig.heard, ['Elsewhere', 'lit', 'Next']);
  });

  it('follows tool_choice and response_format, and keeps apart tools of one name', async () => {
    await reset({ agent: { memoryTools: 'read' } });
    await ask(['1'], { tools: [toolNamed('memory_read')] });
    assert.deepEqual(
      rig.prompt.tools.filter((name) => name.startsWith('memory_read')),
      ['memory_read_2', 'memory_read'],
    );
    await ask(['2'], { tools, tool_choice: 'none' });
    assert.ok(!rig.prompt.tools.includes('lamp'));
    await ask(['3'], {
      tools: [...tools, toolNamed('fan')],
      tool_choice: { type: 'function', function: { name: 'fan' } },
    });
    assert.deepEqual([rig.prompt.tools, rig.prompt.body.tool_choice], [['fan'], 'required']);
    const schema = { type: 'object', properties: { mood: { type: 'string' } } };
    await ask(['4'], { response_format: { type: 'json_schema', json_schema: { name: 'mood', schema } } });
    assert.match(rig.prompt.system, /JSON only.*"mood"/);
  });

  it('shows the images and files of this and earlier messages, and stores none', async () => {
    await reset({ agent: { tracePrompts: true } });
    const file = {
      type: 'file',
      file: { filename: 'a.txt', file_data: dataUrl('text/plain', Buffer.from('Blue valve')) },
    };
    const first = [{ type: 'text', text: 'Look' }, imagePart(), file];
    const link = [{ type: 'image_url', image_url: { url: 'https://files.example/a.png' } }];
    await assert.rejects(ask([link]), { status: 400, message: /not fetched/ });
    for (const messages of [[first], [first, 'ok', link, 'Refused', 'And its colour?']]) {
      await ask(messages);
      assert.ok(JSON.stringify(rig.prompt.body).includes(PNG.toString('base64')));
      assert.match(rig.heard[0], /Blue valve/);
    }
    assert.doesNotMatch(await storedText(rig.storage), /iVBORw0KGgo|137,80,78|Blue valve/);
  });

  it('names the documents that it was given', async () => {
    await reset();
    await rig.act('documents.add', { name: 'pump.md', content: '# Filters\n\nChange the filter monthly.' });
    const { agent } = await complete(client, ['When do I change the filter?']);
    assert.deepEqual(agent.sources, [{ name: 'pump.md', heading: 'Filters', page: null, url: null }]);
  });

  it('has a plain model with no instruction, memory or tools, whose tokens count', async () => {
    await reset({ agent: { systemInstruction: 'Be brief.', tokenLimit: 15 } });
    await rig.act('facts.set', { key: 'city', value: 'Graz' }, ANN);
    const before = await events();
    rig.server.script(() => ({ text: 'A title', usage: { input: 8, output: 2 } }));
    assert.equal((await ask(['Name this chat'], { model: 'agent:plain' })).content, 'A title');
    assert.equal(await stream(['Name this chat'], { model: 'agent:plain' }).finalContent(), 'A title');
    assert.deepEqual(
      rig.server.requests.map(({ system, tools: offered }) => [system, offered]),
      [
        ['', []],
        ['', []],
      ],
    );
    assert.deepEqual(await events(), before);
    await assert.rejects(ask(['More'], { model: 'agent:plain' }), { status: 429, type: 'insufficient_quota' });
  });

  it('says that a call needs approval, and sends its review to the flow', async () => {
    await reset({ agent: { tools: ['pay'] }, nodes: [payTool(), ...unanswered] });
    rig.server.script(callsTools(pay(5), call('lamp')));
    assert.match(await stream(['Pay five'], { tools }).finalContent(), /needs a person's approval first \(pay\)/);
    const [{ review, userId }] = (await rig.post('/peek', {})).payload;
    assert.deepEqual([userId, paymentsIn(rig)], ['ann', 0]);
    assert.match(
      (await rig.say(undefined, { review: { id: review.id, approved: true } })).payload,
      /^paid 5 \| .*did not run/,
    );
  });

  for (const streams of [false, true]) {
    it(`cancels the turn of a client that goes away${streams ? ' from a stream' : ''}`, async () => {
      await reset();
      rig.server.script(() => ({ hang: true }));
      const leaving = new AbortController();
      const asked = complete(client, ['Slow'], { stream: streams }, { signal: leaving.signal });
      await rig.server.waitFor(() => true);
      leaving.abort();
      await assert.rejects(asked, /aborted/);
      await eventually(async () => assert.equal((await events()).at(-1)?.content.message, 'The client went away.'));
      rig.server.script(() => 'ok');
      await ask(['Slow']);
      await rig.say('Next', ANN);
      assert.deepEqual(rig.heard, ['Slow', 'ok', 'Next']);
    });
  }

  it("lets a front end name the user in a header, the body or Open WebUI's way", async () => {
    await reset();
    const webUi = { 'X-OpenWebUI-User-Id': 'u3', 'X-OpenWebUI-User-Name': 'Zo%C3%AB M' };
    await complete(clientOf(rig, KEYS.front, { 'X-User-Id': 'u1', 'X-Session-Id': 'phone' }), ['One'], { user: 'u2' });
    await complete(clientOf(rig, KEYS.front), ['Two'], { user: 'u2' });
    await complete(clientOf(rig, KEYS.front, webUi), ['Three']);
    assert.equal(rig.prompt.lastUser, 'Zoë M: Three');
    const first = async (ids) => (await events(ids))[0].content.text;
    assert.equal(await first({ userId: 'u1', sessionId: 'phone' }), 'One');
    assert.deepEqual([await first({ userId: 'u2' }), await first({ userId: 'u3' })], ['Two', 'Three']);
  });
});
