const assert = require('node:assert/strict');
const { said } = require('#support/drive-example');
const { readExample, withModelUrl } = require('#support/examples');
const { WAV } = require('#support/media-files');
const { useSpeechServer } = require('#support/speech-server');
const { isExtraction, useAgent } = require('#support/use-rig');

describe('the example of a voice note', () => {
  let rig;
  useAgent((started) => (rig = started));
  const speech = useSpeechServer();

  async function post(fields) {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.set(name, value);
    const response = await fetch(`${rig.nodeRed.url}/examples/voice`, { method: 'POST', body });
    return [response.status, await response.json()];
  }

  it('hears a recording, and has it in the next turn', async () => {
    rig.server.script((request) => (isExtraction(request) ? { json: {} } : 'Noted.'));
    const flows = withModelUrl(readExample('15 - A voice note'), rig.server.url);
    await rig.nodeRed.deploy(flows.map((node) => (node.id.endsWith('speech') ? { ...node, baseUrl: speech.url } : node)));
    const note = new File([WAV], 'note.wav');
    assert.deepEqual(await post({ user: 'ada', note }), [200, { heard: 'I moved to Graz.', reply: 'Noted.' }]);
    await post({ user: 'ada', message: 'Where do I live?' });
    assert.deepEqual(rig.heard.map(said), ['I moved to Graz.\n[Transcribed from: note.wav]', 'Noted.', 'Where do I live?']);
    const [status, { error }] = await post({ note });
    assert.deepEqual([status, error.code], [400, 'user-required']);
  });
});
