const assert = require('node:assert/strict');
const { assertError, useRig } = require('#support/use-rig');
const { checkExtraction, checkOutage, checkSummary } = require('./support/background-checks');
const { checkFirstExample } = require('./support/example-check');
const { addLongHistory, checkOverflow } = require('./support/overflow-checks');
const { RealAgent } = require('./support/real-agent');
const { OLLAMA, OLLAMA_ANTHROPIC, OLLAMA_COMPATIBLE } = require('./support/routes');
const { assertFailedTurn, assertFinding, checkSettings } = require('./support/settings-checks');
const { checkCancel, checkStructuredOutput, checkToolCall, checkTurns, STORY } = require('./support/turn-checks');
const { useRealServer } = require('./support/use-real-server');

// Ollama's own choice on a machine with no large GPU.
const SERVER = { server: 'ollama', model: 'smollm2-135m', contextTokens: 4096 };

describe('Ollama', () => {
  let rig;
  useRig((started) => (rig = started));

  describe('with a template that knows tools', () => {
    const real = useRealServer({ ...SERVER, template: 'tools' });

    describe(OLLAMA.title, () => {
      const agent = new RealAgent(OLLAMA, real, () => rig);
      checkTurns(agent);

      it('has the model loaded with a context of 8,192 tokens', async () => {
        await agent.reset();
        await rig.say(STORY);
        const { models } = await (await fetch(`${real.server.url}/api/ps`)).json();
        assert.equal(models[0].context_length, 8192);
      });

      checkToolCall(agent);
      checkStructuredOutput(agent);
      checkSummary(agent);
      checkExtraction(agent);
      checkCancel(agent);
      checkSettings(agent, 8192);

      it('names a wrong model', async () => {
        await assertFinding(agent, { model: 'smollm3' }, 'model', /ollama pull|smollm2-135m/);
        await assertFailedTurn(agent, { model: 'smollm3' }, /smollm3.*(pull|name)/, /model/);
      });

      checkFirstExample(agent);
      checkOutage(agent);
      checkOverflow(agent, 1024, { contextTokens: 1024 });
    });

    describe(OLLAMA_COMPATIBLE.title, () => {
      const agent = new RealAgent(OLLAMA_COMPATIBLE, real, () => rig);
      checkTurns(agent);
      checkToolCall(agent);
      checkStructuredOutput(agent);

      it('warns, with the remedy, when the server cuts the prompt in silence', async () => {
        await agent.reset();
        await addLongHistory(agent, 4500);
        const reply = await rig.say('Name a city.');
        assert.ok(reply.agent.usage.inputTokens < SERVER.contextTokens);
        assert.match(reply.agent.warnings.join('\n'), /cut.*(ollama|contextTokens|context size)/is);
      });
    });

    describe(OLLAMA_ANTHROPIC.title, () => checkTurns(new RealAgent(OLLAMA_ANTHROPIC, real, () => rig)));
  });

  describe('with a template that knows no tools', () => {
    const agent = new RealAgent(OLLAMA, useRealServer(SERVER), () => rig);

    it('says so in the Test', () => assertFinding(agent, {}, 'tools', /tools/));

    it('says that the model cannot call tools, and what to do', async () => {
      await agent.reset({ agent: { memoryTools: 'write' } });
      assertError(await rig.send(STORY), 'model-error', /does not support tools.*memory ?tools/is);
      assert.equal(agent.calls.length, 1);
    });
  });
});
