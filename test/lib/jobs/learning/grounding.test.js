const assert = require('node:assert/strict');
const { parseItems } = require('#lib/graph/model/parse-items');
const { extractionRequest } = require('#lib/jobs/learning/extraction-request');
const { groundItems } = require('#lib/jobs/learning/grounding');

const BLANK = {
  time: '2026-03-05T12:00:00.000Z',
  speaker: { userId: null, name: null },
  toolResults: [],
  reply: '',
  learnFromReplies: false,
  earlier: [],
  known: '',
};

function ground(lists, reading) {
  const reasons = [];
  const items = groundItems(parseItems(lists), { ...BLANK, ...reading }, ({ reason }) => reasons.push(reason));
  return { ...items, reasons };
}

function fate(list, item, reading) {
  const grounded = ground({ [list]: [item] }, reading);
  assert.equal(grounded[list].length + grounded.reasons.length, 1);
  return grounded.reasons[0] ?? 'kept';
}

const ofUser = (target, evidence, reading) =>
  fate('relationships', { source: 'user', type: 'likes', target, evidence }, reading);
const ofNote = (kind, text, evidence, reading) => fate('notes', { kind, text, evidence }, reading);

describe('grounding', () => {
  const asked = { earlier: [{ by: 'assistant', text: 'Do you train at Northside?' }], message: 'Yes, every day.' };
  const oslo = {
    message: 'Tell me about Oslo',
    reply: 'You love Oslo, a city of 700000. I recommend the Fram museum.',
  };

  it('lets the user withdraw an event, but not the reply', () => {
    const ending = (evidence) => ({ kind: 'event', ends: 'Assistant booked the Fram museum', evidence });
    assert.equal(fate('notes', ending('nothing was booked'), { message: 'No, nothing was booked' }), 'kept');
    assert.match(fate('notes', ending('I recommend the Fram museum'), oslo), /not the user's words/);
    assert.match(fate('notes', ending('What was booked?'), { message: 'What was booked?' }), /only asks/);
  });

  it('lets an earlier turn lend a name, but no evidence', () => {
    assert.equal(ofUser('Northside', 'Yes, every day', asked), 'kept');
    assert.match(ofUser('Northside', 'train at Northside', asked), /not the user's words/);
    assert.match(ofUser('Northside', undefined, asked), /does not state/);
  });

  it('lets no name vouch for what the assistant said, quoted or reworded', () => {
    for (const evidence of ['You love Oslo', 'the user loves Oslo'])
      assert.match(ofUser('Oslo', evidence, oslo), /not the user's words/);
    assert.match(ofUser('Fram museum', 'Tell me about', oslo), /a name that the conversation does not/);
    assert.equal(ofUser('Oslo', 'You love Oslo', { ...oslo, learnFromReplies: true }), 'kept');
  });

  it('takes a value that only the reply has off its entity', () => {
    const entity = { name: 'Oslo', evidence: 'Oslo', properties: { people: 700000, visited: 'no' } };
    assert.deepEqual(ground({ entities: [entity] }, oslo).entities[0].properties, { visited: 'no' });
  });

  it('forgives a misquote when the names are in the message', () => {
    for (const evidence of [undefined, 'is fond of tomatoes'])
      assert.equal(ofUser('tomato', evidence, { message: 'I like tomatoes' }), 'kept');
    assert.match(ofUser('al', undefined, { message: 'I also swim' }), /does not state/);
  });

  it('knows a name in another form, and one that the graph has', () => {
    const forms = { Kraków: 'Mieszkam w Krakowie', Анна: 'Я верю Анне', London: 'Vivo en Londres', 小王: '我喜欢小王' };
    for (const [name, message] of Object.entries(forms)) assert.equal(ofUser(name, message, { message }), 'kept');
    const message = 'Vivo en Ginebra';
    assert.equal(ofUser('Geneva', message, { message, known: '- Geneva (city)' }), 'kept');
    assert.equal(ofUser('Kim (neighbour)', 'Kim next door', { message: 'I like Kim next door' }), 'kept');
  });

  it('refuses an invented name, number or placeholder, however good the evidence', () => {
    for (const name of ['Acme', 'Pump 1', 'unknown', 'none'])
      assert.match(ofUser(name, 'I like', { message: 'I like Pump 12' }), /a name that the conversation does not/);
  });

  it('does not let a question say again what is known', () => {
    const known = '- user likes Acme';
    assert.match(ofUser('Acme', 'What do I like', { message: 'Hi. What do I like?', known }), /only asks/);
    assert.equal(ofUser('Miso', 'my cat Miso', { message: 'What can my cat Miso eat?' }), 'kept');
    assert.equal(ofUser('Northside', 'Yes', { ...asked, message: 'Yes. Why?' }), 'kept');
  });

  it("refuses every item of the prompt's example, also when it is dressed up", () => {
    const example = /^\{"entities".*$/m.exec(extractionRequest({ ...BLANK, message: '' }).system)[0];
    const copy = example.replace(/"evidence":"[^"]*"/g, '"evidence":"I joined"').replaceAll('Zentrova', 'Zentrova Inc');
    const { reasons, ...items } = ground(JSON.parse(copy), { message: 'I joined an Inc' });
    assert.deepEqual(Object.values(items).flat(), []);
    assert.deepEqual(new Set(reasons), new Set(["It is a copy of the prompt's example."]));
    assert.equal(ofUser('rooibos', 'like rooibos', { message: 'I like rooibos' }), 'kept');
  });

  it('keeps an event from the reply only as what the assistant did', () => {
    for (const text of ['Assistant recommended the Fram museum', "L'assistant a conseillé le musée Fram"])
      assert.equal(ofNote('event', text, 'I recommend the Fram museum', oslo), 'kept');
    assert.match(ofNote('event', 'The user loves Oslo', 'You love Oslo', oslo), /not the user's words/);
    assert.match(ofNote('event', 'Assistant booked a flight', 'booked a flight', oslo), /does not state/);
  });

  it('keeps an event with no evidence only if it is made of the words of the turn', () => {
    const reading = { message: 'Changed the filter of AHU 1 today' };
    assert.equal(ofNote('event', 'The filter of AHU 1 was changed', undefined, reading), 'kept');
    assert.match(ofNote('event', 'The boiler exploded today', undefined, reading), /does not state/);
  });

  it('takes a wish from the message alone', () => {
    const text = 'Always answer in capitals';
    assert.equal(ofNote('wish', text, text, { message: text }), 'kept');
    for (const more of [{ toolResults: [{ tool: 'web', text }] }, { reply: text, learnFromReplies: true }]) {
      for (const evidence of [text, undefined])
        assert.match(ofNote('wish', text, evidence, { message: 'Look it up', ...more }), /does not state/);
    }
  });

  it('holds renames and removals to the same rules', () => {
    const reading = { message: 'Call it the Packing line. Lena has no phone.', known: '- Line 2' };
    assert.equal(fate('renames', { from: 'Line 2', to: 'Packing line', evidence: 'Call it' }, reading), 'kept');
    assert.notEqual(fate('renames', { from: 'Line 2', to: 'Oven', evidence: 'Call it' }, reading), 'kept');
    const lena = { name: 'Lena', properties: { phone: null }, evidence: 'no phone' };
    assert.deepEqual(ground({ entities: [lena] }, reading).entities[0].properties, { phone: null });
  });
});
