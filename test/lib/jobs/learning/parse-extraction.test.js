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
    assert.equal(parseExtraction('[{"name":"Acme","properties":{"notes":"big"}}]').items.entities.length, 1);
    assert.deepEqual(parseExtraction('```json\n[]\n```'), parseExtraction('{}'));
  });

  it('is read after reasoning that holds braces and drafts', () => {
    const draft = 'Maybe {"entities": []} or ```json\n{}\n```';
    for (const [open, close] of [
      ['<thinking>', '</thinking>'],
      ['[THINK]', '[/THINK]'],
      ['<reasoning>', '</reasoning>'],
    ]) {
      assert.deepEqual(parseExtraction(`${open}${draft}${close}\n${WHOLE}`), parseExtraction(WHOLE));
      assert.throws(() => parseExtraction(`${open}${WHOLE}`), /whole JSON/);
    }
  });

  it('keeps a reasoning tag that is inside its own text', () => {
    const notes = [{ kind: 'wish', text: 'Hide <thinking> tags' }];
    for (const answer of [{ notes }, notes])
      assert.equal(parseExtraction(JSON.stringify(answer)).items.notes[0].text, notes[0].text);
  });

  it('is read from inside a wrapper', () => {
    for (const form of [
      `{"memory_extraction":${WHOLE}}`,
      `{"name":"memory_extraction","arguments":${WHOLE}}`,
      `[${WHOLE}]`,
      `{"data":{"graph":${WHOLE}}}`,
    ])
      assert.deepEqual(parseExtraction(form), parseExtraction(WHOLE));
    assert.throws(() => parseExtraction('{"answer":"I cannot help with that."}'), /whole JSON/);
  });

  it('may use the words of other graph formats', () => {
    const { relationships: expected } = parseExtraction(WHOLE).items;
    const triples = [
      { from: 'user', relation: 'works at', to: 'Acme' },
      { subject: 'user', predicate: 'works at', object: 'Acme' },
      { entity1: 'user', label: 'works at', entity2: 'Acme' },
      { Source: 'user', Type: 'works at', Target: 'Acme' },
      { head: 'user', relationship: 'works at', tail: 'Acme' },
    ];
    for (const triple of triples) {
      for (const answer of [{ relationships: [triple] }, { edges: [triple] }, { facts: [triple] }, [triple]])
        assert.deepEqual(parseExtraction(JSON.stringify(answer)).items.relationships, expected);
      assert.deepEqual(parseExtraction(JSON.stringify({ retractions: [triple] })).items.retractions, expected);
    }
    const [entity] = parseExtraction('{"Nodes":[{"id":"Acme","attributes":{"size":9}}]}').items.entities;
    assert.deepEqual([entity.name, entity.properties], ['Acme', { size: 9 }]);
    assert.deepEqual(parseExtraction('{"triples":[["user","works at","Acme"]]}').items.relationships, expected);
  });

  it("takes an event's ends for another event's text only if it can be one", () => {
    const read = (ends) =>
      parseExtraction(JSON.stringify({ notes: [{ kind: 'event', text: 'It rained', ends }] })).items.notes.map(
        ({ text, ends: isEnding }) => [text, isEnding],
      );
    for (const ends of [true, 'false', 'null', '', '2026-03-04', '2026-03-04T10:00:00Z', 'It rained'])
      assert.deepEqual(read(ends), [['It rained', false]]);
    for (const ends of ['It snowed', '- Event (2026-03-04; "the user" is Ann (lab)): It snowed'])
      assert.deepEqual(read(ends), [
        ['It snowed', true],
        ['It rained', false],
      ]);
  });

  it('loses only its bad items', () => {
    const periods = [{ validFrom: '2026-02-30' }, { validFrom: '2012', validTo: '2009' }, { validFrom: '2009' }];
    const relationships = periods.map((period) => ({ source: 'user', type: 'lives_in', target: 'Graz', ...period }));
    const notes = [
      { kind: 'event', text: 'It rained', ends: 'no' },
      { kind: 'rumour', text: 'It snowed' },
    ];
    const { items, dropped } = parseExtraction(JSON.stringify({ relationships, notes, renames: [{ from: 'a' }] }));
    assert.deepEqual(
      items.relationships.map(({ validFrom }) => validFrom),
      ['2009'],
    );
    assert.deepEqual(
      items.notes.map(({ text }) => text),
      ['It rained'],
    );
    assert.equal(dropped.length, 4);
  });
});
