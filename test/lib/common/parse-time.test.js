const assert = require('node:assert/strict');
const { parseTime } = require('#lib/common/parse-time');

describe('a time from a flow', () => {
  const iso = '2025-03-04T17:30:00.000Z';

  it('is read in every clear form', () => {
    const milliseconds = Date.parse(iso);
    const forms = [
      iso,
      ' 2025-03-04 17:30Z',
      '2025-03-04T18:30:00 +0100',
      new Date(iso),
      milliseconds,
      `${milliseconds}`,
    ];
    for (const form of forms) assert.equal(parseTime('time', form), iso);
  });

  it('is refused when it is ambiguous or impossible', () => {
    assert.throws(() => parseTime('time', 1741109400), /looks like seconds/);
    for (const form of ['03/04/2025', '2025-02-31', 'yesterday', NaN, {}]) {
      assert.throws(() => parseTime('time', form), /no clear time/);
    }
  });
});
