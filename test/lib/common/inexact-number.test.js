const assert = require('node:assert/strict');
const { inexactNumberIn } = require('#lib/common/inexact-number');

describe('inexactNumberIn', () => {
  it('finds the numbers that parsing would change', () => {
    for (const number of ['1234567890123456789', '1e999', '-1E-999', '0.12345678901234567890', '9007199254740993']) {
      assert.equal(inexactNumberIn(`{"a": [1, ${number}]}`), number);
    }
  });

  it('passes every spelling of a number that is kept, and digits in text', () => {
    const json = String.raw`[0, -0.0, 1.50, 0.1, 1e3, 1E+21, 1000, 2.5e-7, 9007199254740991, "1e999", "\" 1e999"]`;
    assert.equal(inexactNumberIn(json), undefined);
  });
});
