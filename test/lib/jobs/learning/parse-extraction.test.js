const assert = require('node:assert/strict');
const { parseExtraction } = require('#lib/jobs/learning/parse-extraction');

const WHOLE = '{"entities":[{"name":"Acme"}],"relationships":[{"source":"user","type":"works for","target":"Acme"}]}';

describe("an extractor's answer", () => {
  it('is read through prose, fences, stray commas and single quotes', () => {
    const forms = [
      `Sure! ${WHOLE} Anything else?`,
      `\`\`\`\n${WHOLE}\n\`\`\``,
      WHOLE.replaceAll('}]', '},]'),
      WHOLE.replaceAll('"', "'"),
    ];
    assert.equal(parseExtraction(WHOLE).items.relationships[0].type, 'works_at');
    for (const form of forms) assert.deepEqual(parseExtraction(form), parseExtraction(WHOLE));
  });

  it('is refused wherever it is cut off', () => {
    for (let length = 0; length < WHOLE.length; length++) {
      assert.throws(() => parseExtraction(WHOLE.slice(0, length)), /whole JSON/);
    }
  });

  it('may be one bare list, or an empty one', () => {
    const { entities, relationships } = JSON.parse(WHOLE);
    assert.deepEqual(parseExtraction(JSON.stringify([...relationships, ...entities])), parseExtraction(WHOLE));
    assert.deepEqual(parseExtraction('```json\n[]\n```'), parseExtraction('{}'));
  });
});
