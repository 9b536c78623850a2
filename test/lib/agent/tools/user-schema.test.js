const assert = require('node:assert/strict');
const { UserSchema } = require('#lib/agent/tools/user-schema');

describe("a builder's JSON Schema", () => {
  it('is checked at once, even if it calls itself asynchronous', () => {
    const schema = new UserSchema('The parameters', { $async: true, type: 'object', required: ['room'] });
    assert.match(schema.problemWith({}, 'arguments'), /room/);
    assert.equal(schema.problemWith({ room: 'hall' }, 'arguments'), undefined);
  });
});
