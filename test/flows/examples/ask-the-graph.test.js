const assert = require('node:assert/strict');
const { deployExample } = require('#support/drive-example');
const { isExtraction, useAgent } = require('#support/use-rig');

describe('the example that asks the graph', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('lists the pumps of today and of a past year, and gives the model their history', async () => {
    rig.server.script((request) => (isExtraction(request) ? { json: {} } : 'In Hall B.'));
    const { click } = await deployExample(rig, '12 - Ask the graph');
    const pumps = async (button) => (await click(button, 'query-result')).entities.map(({ name }) => name);

    assert.equal((await click('query-load', 'query-result')).relationships, 5);
    assert.deepEqual(await pumps('query-now'), ['Pump 1', 'Pump 3']);
    assert.deepEqual(await pumps('query-then'), ['Pump 1', 'Pump 2']);
    assert.equal(await click('query-ask', 'query-reply'), 'In Hall B.');
    const prompt = JSON.stringify(rig.prompt.body);
    for (const part of ['No longer true: Pump 2 located_in Hall B (from 2019 until 2024-06)', 'The seal of Pump 2', 'memory_graph']) {
      assert.ok(prompt.includes(part), part);
    }
  });
});
