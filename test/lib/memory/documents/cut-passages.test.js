const assert = require('node:assert/strict');
const fc = require('fast-check');
const { passagesOf } = require('#lib/memory/documents/cut-passages');

const cut = (text, tableHeader = null) =>
  [...passagesOf([{ heading: null, page: null, tableHeader, text }])].map((passage) => passage.text);

describe('cutting passages', () => {
  it('loses nothing, splits no letter, and keeps every passage short', () => {
    const piece = fc.constantFrom('word ', 'Stop. ', '\n', '\n\n', '水泵。', '😀'.repeat(700), 'x'.repeat(900));
    const check = (pieces) => {
      const passages = cut(pieces.join(''));
      assert.equal(passages.join('').replace(/\s/g, ''), pieces.join('').replace(/\s/g, ''));
      for (const text of passages) assert.ok(text && text.length <= 1_310 && text.isWellFormed());
    };
    fc.assert(fc.property(fc.array(piece, { maxLength: 40 }), check), { seed: 16, numRuns: 100 });
  });

  it('cuts a long paragraph between sentences', () => {
    const passages = cut('The pump runs all day, and it is loud. '.repeat(60).trim());
    assert.equal(passages.length, 3);
    for (const text of passages) assert.match(text, /^The pump.*loud\.$/);
  });

  it("keeps a table's rows whole, and its header with each part", () => {
    const rows = Array.from({ length: 200 }, (_, index) => `part ${index} | ${index} Nm`);
    const passages = cut(rows.join('\n'), 'Part | Torque').map((text) => text.split('\n'));
    assert.ok(passages.length > 3 && passages.every(([first]) => first === 'Part | Torque'));
    assert.deepEqual(
      passages.flatMap((lines) => lines.slice(1)),
      rows,
    );
  });
});
