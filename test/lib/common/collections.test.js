const assert = require('node:assert/strict');
const { topKeys } = require('#lib/common/collections');

describe('the top keys', () => {
  it('are those of a whole sort, and of equals the first', () => {
    const scores = new Map(Array.from({ length: 200 }, (_, key) => [key, ((key * 7919) % 23) - 5.5]));
    const sorted = [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a) || a - b);
    for (const count of [0, 1, 9, 10, 99, 100, 200, 300])
      assert.deepEqual(topKeys(scores, count), sorted.slice(0, count));
  });
});
