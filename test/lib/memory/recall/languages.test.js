const assert = require('node:assert/strict');
const fc = require('fast-check');
const { callAdmin } = require('#harness/admin-api');
const { foldLoosely } = require('#lib/common/words');
const { partsIn, textOfPart } = require('#lib/memory/recall/message-parts');
const { passageOf } = require('#lib/memory/recall/passage');
const { queryTermsOf } = require('#lib/memory/recall/query-terms');
const { analyse } = require('#lib/memory/recall/word-index');
const { apart, said } = require('#support/meaning-helpers');
const { useAgent } = require('#support/use-rig');

const ADA = { userId: 'ada' };

/** Marks, joiners, halves of pairs, and letters that grow or change when they are folded. */
const AWKWARD = [
  ...'\u0301\u0316\u0345\u064b\u0640\u200d\u202e\uff9e\ufdfa\uffffİıßẞςǅ㌀한ᄀ茶ก_" \0a1',
  '\ud800',
  '\udc00',
  '𠮷',
  '👩‍👩‍👧',
];
const run = fc
  .tuple(fc.constantFrom(...AWKWARD), fc.constantFrom(1, 1, 1, 2, 50, 700))
  .map(([text, times]) => text.repeat(times));
const awkwardText = fc
  .array(fc.oneof(run, fc.string({ unit: 'binary' })), { maxLength: 12 })
  .map((parts) => parts.join(''));

describe('words in any language', () => {
  let rig;
  useAgent((started) => (rig = started));
  beforeEach(() => rig.reset({ memory: { scope: 'user' }, agent: { recallEnabled: true } }));

  const best = async (query) => (await rig.act('recall', query, ADA))[0]?.text;

  it('finds inflections, compounds, attached articles and either case', async () => {
    const queries = {
      'Die Heizungspumpe ist kaputt': ['Pumpe', 'Heizung', 'Was ist mit den Pumpen?'],
      'اشتريت السيارة': ['سيارة', 'سَيّارة', 'سياره'],
      'IŞIK BOZUK': ['ışık', 'isik'],
      "İzmir'de oturuyorum": ['izmir', 'IZMIR'],
      'Я купил новую машину': ['машина'],
      'Ο ΔΡΟΜΟΣ ΕΚΛΕΙΣΕ': ['δρόμος', 'δρόμοι'],
      'קניתי את המחשב': ['מחשב'],
      'Asun Helsingissä': ['Helsinki'],
    };
    await rig.act('messages.add', apart(...Object.keys(queries)), ADA);
    for (const [text, asked] of Object.entries(queries))
      for (const query of asked) assert.equal(await best(query), text, query);
  });

  it('keeps the oldest of 800 facts when the message names it', async () => {
    const others = Array.from({ length: 799 }, (_, n) => ({
      key: `reading_${n}`,
      value: `Sensor ${n} was calibrated by the night shift`,
    }));
    await rig.act('facts.set', [{ key: 'boiler_code', value: 'Heizungspumpe 4711' }, ...others], ADA);
    for (const [question, isGiven] of [
      ['Hello', false],
      ['What is the boiler code?', true],
      ['Welche Pumpe?', true],
    ]) {
      await rig.say(question, ADA);
      assert.equal(rig.prompt.system.includes('4711'), isGiven, question);
    }
  });

  it('finds facts in the panel as they read, in either case', async () => {
    const values = { 'C:\\plc\\line1': 'C:\\plc', '27" monitor': '27"', Zürich: 'ZÜRICH' };
    await rig.act(
      'facts.set',
      Object.keys(values).map((value, n) => ({ key: `fact_${n}`, value })),
      ADA,
    );
    for (const [value, search] of Object.entries(values)) {
      const { body } = await callAdmin(
        rig.nodeRed,
        `GET agents/agent/facts?${new URLSearchParams({ ...ADA, search })}`,
      );
      assert.deepEqual(
        body.items.map((fact) => fact.value),
        [value],
      );
    }
  });

  it('makes tokens that both engines take of any text, and a bounded number of them', () => {
    const check = (text) => {
      const { terms } = analyse(text);
      const asked = queryTermsOf(text);
      for (const term of [...terms, ...asked.keys()]) assert.match(term, /^[\p{L}\p{N}\p{M}_]{1,45}$/u);
      assert.ok(terms.length <= 3 * foldLoosely(text).length + text.length);
      assert.ok(asked.size <= 160);
      const passage = passageOf(text.toWellFormed(), asked, 200);
      assert.ok(passage.length <= 200 && passage.isWellFormed());
    };
    fc.assert(fc.property(awkwardText, check), { seed: 1, numRuns: 200 });
  });

  it('finds a word among any text, and forgets it', async () => {
    const texts = fc.sample(fc.tuple(awkwardText, awkwardText), { seed: 2, numRuns: 25 });
    const ids = await rig.act('messages.add', apart(...texts.map(([a, b], n) => `${a} needle${n} ${b}`)), ADA);
    for (const [n, id] of ids.entries()) assert.equal((await rig.act('recall', `needle${n}`, ADA))[0]?.id, id);
    await rig.act('forget', ADA);
    assert.equal(await best('needle1'), undefined);
  });

  it('indexes the longest message in small steps, and finds a word at any place in it', async () => {
    const longest = 'x'.repeat(1_000_000);
    const parts = Array.from({ length: partsIn(longest) }, (_, part) => textOfPart({ text: longest }, part));
    assert.ok(parts.every(({ length }) => length < 5_100));
    assert.ok(parts.join('').length >= longest.length);

    const text = `${'a\u0301\u0316'.repeat(1_665)} Heizungspumpe ${'한국어 '.repeat(9_000)}omega`;
    await rig.act('messages.add', said(text), ADA);
    assert.match(await best('Pumpe'), /Heizungspumpe/);
    assert.match(await best('omega'), /omega$/);
  });

  it('finds a long message by a word that its later parts repeat, and by one behind parts with nothing new', async () => {
    await rig.act('messages.add', said(`${'the pump '.repeat(700)}${'a valve '.repeat(3_000)}omega`), ADA);
    assert.match(await best('valve'), /valve/);
    assert.match(await best('omega'), /omega$/);
    await rig.act('forget', ADA);
    assert.equal(await best('valve'), undefined);
  });
});
