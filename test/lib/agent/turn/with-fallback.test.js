const assert = require('node:assert/strict');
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
});
