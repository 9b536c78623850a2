const assert = require('node:assert/strict');
const { given } = require('#support/drive-example');
const { readExample, withModelUrl } = require('#support/examples');
const { KEY_LIST, KEYS } = require('#support/use-endpoint');
const { isExtraction, useAgent } = require('#support/use-rig');

describe('the example of an endpoint', () => {
  let rig;
  useAgent((started) => (rig = started));

  /** As the example's curl command, which sends no JSON content type. */
  const ask = (content) =>
    fetch(`${rig.nodeRed.url}/examples/agent/v1/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${KEYS.ann}`, 'content-type': 'application/x-www-form-urlencoded' },
      body: JSON.stringify({ model: 'assistant', messages: [{ role: 'user', content }] }),
    }).then((response) => response.json());

  it('serves nothing without a key, and with one remembers from chat to chat', async () => {
    rig.server.script((request) => (isExtraction(request) ? { json: {} } : 'Noted.'));
    const flows = withModelUrl(readExample('18 - An endpoint for chat clients'), rig.server.url);
    await rig.nodeRed.deploy(flows);
    assert.equal((await ask('Hello')).error.code, 'invalid_api_key');
    await rig.nodeRed.deploy(flows, 'full', { 'example-endpoint-door': { keys: JSON.stringify(KEY_LIST) } });
    assert.equal((await ask('I keep bees.')).choices[0].message.content, 'Noted.');
    await ask('What do I keep?');
    assert.match(given(rig.prompt), /I keep bees/);
  });
});
