const assert = require('node:assert/strict');
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { startExchange } = require('#eval/common/exchange');
const { eventually } = require('#harness/eventually');
const { scratchFolder } = require('#harness/storage');

describe('the file exchange', () => {
  let exchange;
  afterEach(() => exchange.close());

  async function ask(content) {
    const messages = [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content },
    ];
    const body = JSON.stringify({ model: 'any', messages });
    const response = await fetch(`${exchange.url}/chat/completions`, { method: 'POST', body });
    return (await response.json()).choices[0].message.content;
  }

  it('writes requests in rounds, carries over what was not answered, and resumes from its answers', async () => {
    const folder = scratchFolder();
    const round = (n) => eventually(() => readFileSync(join(folder, `round-${n}.requests.md`), 'utf8'));
    const answer = (n, text, reply) =>
      writeFileSync(
        join(folder, `round-${n}.answers.json`),
        JSON.stringify({ [/Request (\w+)/.exec(text)[1]]: reply }),
      );
    exchange = await startExchange(folder, 50);
    const replies = Promise.all([ask('One?'), ask('Two?')]);
    const first = await round(1);
    assert.equal(first.match(/Be brief/g).length, 1);
    answer(1, first, 'text');
    answer(2, await round(2), { json: true });
    assert.deepEqual((await replies).toSorted(), ['text', '{"json":true}']);

    await exchange.close();
    exchange = await startExchange(folder, 50);
    assert.equal(await ask('One?'), (await replies)[0]);
  });
});
