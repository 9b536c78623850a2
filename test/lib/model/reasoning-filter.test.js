const assert = require('node:assert/strict');
const fc = require('fast-check');
const { ReasoningFilter, withoutReasoning } = require('#lib/model/reasoning-filter');

describe('the reasoning filter', () => {
  it('gives the same text wherever a stream is cut', () => {
    const text = '<think>a < b</think>\n\n1 <thin 2<think>more</think> <';
    const sizes = fc.infiniteStream(fc.integer({ min: 1, max: 9 }));
    const isWhole = (cuts) => {
      const filter = new ReasoningFilter();
      let [rest, shown] = [text, ''];
      for (const size of cuts.takeWhile(() => rest !== '')) {
        shown += filter.push(rest.slice(0, size));
        rest = rest.slice(size);
      }
      assert.equal(shown + filter.end(), '1 <thin 2 <');
    };
    fc.assert(fc.property(sizes, isWhole), { seed: 1 });
  });

  it('drops reasoning that was never opened or never closed', () => {
    assert.equal(withoutReasoning('Let me see.</think>Yes'), 'Yes');
    assert.equal(withoutReasoning('<think>Let me see'), '');
  });

  it("drops other models' wrappers before the answer, whole or letter by letter", () => {
    const wrapped = ['<thinking>{a}</thinking>', ' [THINK]{a}[/THINK]\n', '<thought>a</thought>', '◁think▷a◁/think▷'];
    for (const text of wrapped.map((reasoning) => `${reasoning}[1]`)) {
      const filter = new ReasoningFilter();
      assert.equal([...text].map((letter) => filter.push(letter)).join('') + filter.end(), '[1]');
      assert.equal(withoutReasoning(text), '[1]');
    }
    for (const text of ['[', '[THIN]', '<a><thought>b</thought></a>']) assert.equal(withoutReasoning(text), text);
  });

  it('keeps tags that an answer speaks of', () => {
    for (const text of ['It uses a <think> tag. Strip it.', 'Split at `</think>` or </think> and keep the rest.']) {
      assert.equal(withoutReasoning(text), text);
    }
  });
});
