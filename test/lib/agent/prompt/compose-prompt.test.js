const assert = require('node:assert/strict');
const { composePrompt } = require('#lib/agent/prompt/compose-prompt');
const { listText } = require('#lib/memory/memory-block');
const { MEMORY_SOURCES } = require('#lib/worker/memory-sources');

const padded = (label) => label.padEnd(500, '.');
const turn = (label) => [
  { role: 'user', content: padded(label) },
  { role: 'assistant', content: 'ok' },
];
const block = (source, text) => {
  const { label, priority, followsMessage } = MEMORY_SOURCES.find(({ name }) => name === source);
  return { source, label, priority, followsMessage, text, supplied: {} };
};
const lines = [padded('NEWFACT'), padded('OLDFACT')];
const list = { tag: 'facts', intro: '', lines, omitted: 0, noun: 'facts', countedAs: 'facts' };
const parts = {
  instruction: 'INSTRUCTION',
  memory: [
    { ...block('facts', listText(list)), list },
    block('summary', padded('SUMMARY')),
    block('graph', padded('OWN')),
    block('graph', padded('SHARED')),
    block('recall', padded('RECALLED')),
  ],
  history: ['FIRST', 'SECOND'].map((runId) => ({ runId, messages: turn(runId) })),
  remedy: 'Raise maxPromptChars.',
  current: turn('CURRENT').slice(0, 1),
  now: new Date(),
};

function labelsAt(maxChars) {
  const { system, messages, warnings } = composePrompt({ ...parts, maxChars });
  const text = system + messages.map(({ content }) => content).join('');
  return { labels: text.replace(/Current date.*\)\./, '').match(/[A-Z]{3,}/g), length: text.length, warnings };
}

describe('a prompt', () => {
  it('has its parts in order', () => {
    const { labels, warnings } = labelsAt(Infinity);
    assert.equal(labels.join(' '), 'INSTRUCTION NEWFACT OLDFACT SUMMARY OWN SHARED RECALLED FIRST SECOND CURRENT');
    assert.deepEqual(warnings, []);
  });

  it('sheds history, recall, graphs and facts in that order, and never the current turn', () => {
    const shed = new Set();
    const all = labelsAt(Infinity);
    for (let maxChars = all.length - 1; maxChars > 0; maxChars -= 100) {
      const { labels, length, warnings } = labelsAt(maxChars);
      for (const label of all.labels) if (!labels.includes(label)) shed.add(label);
      assert.ok(length <= maxChars || labels.length === 2);
      assert.match(warnings.join(), /maxPromptChars/);
    }
    assert.equal([...shed].join(' '), 'FIRST SECOND SUMMARY RECALLED SHARED OWN OLDFACT NEWFACT');
  });
});
