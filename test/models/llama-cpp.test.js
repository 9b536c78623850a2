const assert = require('node:assert/strict');
const { extractionRequest } = require('#lib/jobs/learning/extraction-request');
const { assertError, useRig } = require('#support/use-rig');
const { checkExtraction, checkOutage, checkSummary } = require('./support/background-checks');
const { checkFirstExample } = require('./support/example-check');
const { addLongHistory, checkOverflow } = require('./support/overflow-checks');
const { KEY, promptOf, RealAgent } = require('./support/real-agent');
const { LLAMA_CPP, LLAMA_CPP_ANTHROPIC, once } = require('./support/routes');
const { assertFailedTurn, assertFinding, checkSettings } = require('./support/settings-checks');
const { checkCancel, checkStructuredOutput, checkToolCall, checkTurns, STORY } = require('./support/turn-checks');
const { useRealServer } = require('./support/use-real-server');

const SERVER = { server: 'llama.cpp', model: 'smollm2-135m', apiKey: KEY, contextTokens: 2048 };

describe('llama.cpp', () => {
  let rig;
  useRig((started) => (rig = started));

  describe('with a template that knows tools', () => {
    const real = useRealServer({ ...SERVER, template: 'tools' });

    describe(LLAMA_CPP.title, () => {
      const agent = new RealAgent(LLAMA_CPP, real, () => rig);
      checkTurns(agent);
      checkToolCall(agent);
      checkStructuredOutput(agent);
      checkSummary(agent);
      checkExtraction(agent);
      checkCancel(agent);
      checkOverflow(agent, SERVER.contextTokens);

      it('fits the prompt at the first try when it knows the context size', async () => {
        await agent.reset({ model: { contextTokens: SERVER.contextTokens } });
        await addLongHistory(agent, 3000);
        await rig.say('Name a city.');
        assert.deepEqual(
          agent.calls.map(({ status }) => status),
          [200],
        );
      });

      it('counts under 1,500 tokens in the request to learn from an empty message, with its schema', async () => {
        const reading = { speaker: { name: 'Ada' }, time: '2026-06-15', known: '', earlier: [], toolResults: [] };
        const { system, prompt, format } = extractionRequest({ ...reading, message: '' });
        const response = await fetch(`${real.server.url}/tokenize`, {
          method: 'POST',
          headers: { authorization: `Bearer ${KEY}` },
          body: JSON.stringify({ content: [system, prompt, JSON.stringify(format.schema)].join('\n') }),
        });
        const { tokens } = await response.json();
        assert.ok(tokens.length > 500 && tokens.length < 1_500, `${tokens.length} tokens`);
      });

      it('reports the tokens that the server reused', async () => {
        await agent.reset({ model: { promptCache: true } });
        await rig.say(STORY);
        const { usage } = (await rig.say('Go on.')).agent;
        assert.ok(usage.cachedTokens > 0 && usage.cachedTokens < usage.inputTokens);
        assert.equal(usage.cachedTokens, JSON.parse(agent.calls[1].answer).timings.cache_n);
      });

      describe('the grammar that the server builds for memory_write', () => {
        async function write(input) {
          await agent.reset({ agent: { memoryTools: 'write' } });
          agent.proxy.steer(once((body) => LLAMA_CPP.call(body, 'memory_write', input)));
          return rig.send('Remember this.');
        }

        for (const value of ['Ada', 7, true, ['tea'], { city: 'Oslo' }]) {
          it(`allows the value ${JSON.stringify(value)}`, async () => {
            assert.equal((await write({ key: 'note', value })).error, undefined);
            assert.deepEqual((await rig.act('facts.get', { key: 'note' })).value, value);
          });
        }

        it('is in force: it refuses a key that is no text', async () => {
          assertError(await write({ key: 7, value: 'Ada' }), 'model-error', /samplers/);
        });
      });

      checkSettings(agent, SERVER.contextTokens);

      it('names a wrong key, though the server lists its models to anyone', async () => {
        await assertFinding(agent, { apiKey: 'a-wrong-key' }, 'key', /API key/);
        await assertFailedTurn(agent, { apiKey: 'a-wrong-key' }, /API key/, /key/);
      });

      it('names a wrong model in the Test, though the server answers to any name', () =>
        assertFinding(agent, { model: 'smollm3' }, 'model', /smollm2-135m/));

      checkFirstExample(agent);
      checkOutage(agent);
    });

    describe(LLAMA_CPP_ANTHROPIC.title, () => {
      const agent = new RealAgent(LLAMA_CPP_ANTHROPIC, real, () => rig);
      checkTurns(agent);
      checkToolCall(agent);
      checkOverflow(agent, SERVER.contextTokens);
    });
  });

  describe('with a template that demands alternating roles', () => {
    const agent = new RealAgent(LLAMA_CPP, useRealServer({ ...SERVER, template: 'alternating' }), () => rig);

    it('says in the Test that tools do not work, which the server drops in silence', () =>
      assertFinding(agent, {}, 'tools', /tools/));

    for (const roles of [
      ['user', 'user'],
      ['assistant', 'user', 'assistant', 'assistant'],
    ]) {
      it(`takes a turn after added messages of ${roles.join(', ')}`, async () => {
        await agent.reset();
        await rig.act(
          'messages.add',
          roles.map((role, index) => ({ role, text: `Message ${index}.` })),
        );
        await rig.say(STORY);
        for (const index of roles.keys()) assert.ok(promptOf(agent.calls.at(-1)).includes(`Message ${index}.`));
      });
    }
  });
});
