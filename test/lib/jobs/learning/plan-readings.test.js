const assert = require('node:assert/strict');
const fc = require('fast-check');
const { firstLines } = require('#lib/jobs/learning/cut-text');
const { extractionRequest } = require('#lib/jobs/learning/extraction-request');
const { cutTurn } = require('#lib/jobs/learning/extraction-turn');
const { planReadings } = require('#lib/jobs/learning/plan-readings');
const { ANY_VOCABULARY } = require('#lib/jobs/learning/vocabulary');

const BLANK = { time: '2026-03-05T12:00:00.000Z', speaker: { userId: null, name: 'Ada' }, toolResults: [], reply: '' };
const plan = (turn, earlier = [], promptChars = 400_000) =>
  planReadings(cutTurn({ ...BLANK, ...turn }), earlier, ANY_VOCABULARY, promptChars);

describe('the requests for a turn', () => {
  it('hold the whole message, and each fits the window', () => {
    const bit = fc.constantFrom('word ', '. ', '\n', '"', '<a', '😀', '水', '\\', '\u0001');
    const text = fc.tuple(fc.array(bit, { maxLength: 8 }), fc.nat(300)).map(([bits, n]) => bits.join('').repeat(n));
    const turn = fc.record({
      message: text,
      reply: text,
      learnFromReplies: fc.boolean(),
      toolResults: fc.array(fc.record({ tool: fc.constant('lookup'), text }), { maxLength: 4 }),
    });
    const earlier = fc.array(fc.record({ by: fc.constant('assistant'), text }), { maxLength: 4 });
    const fits = (given, before, known, promptChars) => {
      const { readings, knownChars } = plan(given, before, promptChars);
      assert.equal(readings.map(({ message }) => message).join(''), given.message);
      for (const reading of readings) {
        const request = extractionRequest({ ...reading, known: firstLines(known, knownChars) });
        assert.ok(JSON.stringify(request).length <= promptChars);
        assert.ok(request.prompt.isWellFormed());
      }
    };
    fc.assert(fc.property(turn, earlier, text, fc.integer({ min: 7_000, max: 18_000 }), fits), {
      seed: 1,
      numRuns: 60,
    });
  });

  it('break between sentences, and each follows on the one before', () => {
    const { readings } = plan({ message: Array.from({ length: 400 }, (_, n) => `Pump ${n} is loud. `).join('') });
    assert.equal(readings.length, 2);
    assert.match(readings[1].message, /^Pump \d+ is loud/);
    assert.ok(readings[1].earlier[0].text.endsWith(readings[0].message.slice(-100)));
  });

  it('keep the question at the end of a long earlier reply', () => {
    const earlier = [{ by: 'assistant', text: `${'Gyms are good. '.repeat(250)}Which gym do you use?` }];
    assert.match(plan({ message: 'Northside.' }, earlier).readings[0].earlier[0].text, /^Gyms.*….*gym do you use\?$/);
  });

  it('are refused with the remedy when the window cannot hold the instruction', () => {
    assert.throws(() => plan({ message: 'Hi' }, [], 3_000), /takes 3,000\. Raise its context size/);
  });

  it('begin alike whatever the settings', () => {
    const reading = { ...BLANK, message: 'Hi', earlier: [], known: '' };
    const vocabulary = { learnInstruction: 'Machines only.', entityTypes: ['pump'], relationTypes: ['feeds'] };
    const { system } = extractionRequest({ ...reading, learnFromReplies: true }, vocabulary);
    assert.ok(system.startsWith(extractionRequest(reading).system));
  });
});
