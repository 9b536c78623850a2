const assert = require('node:assert/strict');
const { mock } = require('node:test');
const { withFallback } = require('#lib/agent/turn/with-fallback');
const { ModelError } = require('#lib/model/model-error');

describe('trying a fallback', () => {
  const down = () => new ModelError('unreachable', 'Away.', { brief: 'away' });
  const run = (model, spare, isUp, mayRepeat = true) => {
    const tried = [];
    const attempt = async (candidate) => {
      tried.push(candidate.name);
      if (!isUp(candidate)) throw down();
    };
    return withFallback(model, spare, { attempt, mayRepeat: () => mayRepeat, warn() {} }).then(
      () => tried,
      () => [...tried, 'failed'],
    );
  };

  it('stops once text has been streamed', async () => {
    assert.deepEqual(await run({ name: 'main' }, { name: 'spare' }, () => false, false), ['main', 'failed']);
  });

  it('tries the resting model after all when the fallback is down', async () => {
    const [main, spare] = [{ name: 'main' }, { name: 'spare' }];
    assert.deepEqual(await run(main, spare, (model) => model === spare), ['main', 'spare']);
    assert.deepEqual(await run(main, spare, (model) => model === main), ['spare', 'main']);
    assert.deepEqual(await run(main, spare, () => true), ['main']);
  });

  it('lets the next turn try the model when the turn that was to try it is cancelled', async () => {
    const [main, spare] = [{ name: 'main' }, { name: 'spare' }];
    await run(main, spare, (model) => model === spare);
    const later = performance.now() + 31_000;
    const now = mock.method(performance, 'now', () => later);
    try {
      const cancelled = () => assert.fail('The turn was cancelled.');
      assert.deepEqual(await run(main, spare, cancelled), ['main', 'failed']);
      assert.deepEqual(await run(main, spare, () => true), ['main']);
    } finally {
      now.mock.restore();
    }
  });
});
