const assert = require('node:assert/strict');
const { readConversations, SETS } = require('#eval/learning/conversations');
const { report } = require('#eval/learning/results');

describe('the learning evaluation', () => {
  it('has well-formed conversations, each with an id of its own', () => {
    const ids = SETS.flatMap(readConversations).map(({ id }) => id);
    assert.ok(ids.length >= 60);
    assert.equal(new Set(ids).size, ids.length);
  });

  it('counts wrong answers and unsaid lines, and says when nothing was judged', () => {
    const conversation = { domain: 'home', language: 'en', questions: [{ match: 'bern' }, { match: 'graz' }] };
    const result = {
      conversation,
      model: 'm',
      stored: ['a', 'b'],
      dropped: [],
      failedTurns: 0,
      replies: ['Bern', 'Rome'],
    };
    assert.match(report([result], 3), /^1 of 3 conversations.*1 of 2 \(50%\)\nNo judge/s);
    const verdict = { judge: 'j', right: [false, false], unsaid: [{ line: 'a' }] };
    assert.match(report([{ ...result, verdict }], 3), /Right answers: 0 of 2.*did not say: 1 of 2/s);
  });
});
