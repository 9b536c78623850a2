const assert = require('node:assert/strict');
const { appendFileSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { model } = require('#harness/http-flows');
const { Unavailable } = require('#harness/real-models/install');
const { speak, startWhisper } = require('#harness/real-models/whisper');
const { scratchFolder } = require('#harness/storage');
const { dataUrl, OPUS } = require('#support/media-files');
const { assertError, useAgent } = require('#support/use-rig');

const INSTALL_TIMEOUT_MS = 600_000;

describe('audio, on whisper.cpp with whisper-tiny', () => {
  let rig, whisper, recording;
  useAgent((started) => (rig = started));

  before(async function () {
    this.timeout(INSTALL_TIMEOUT_MS);
    const file = join(scratchFolder(), 'note.wav');
    try {
      whisper = await startWhisper();
      await speak('Please remember that the meeting is on Friday morning.', file);
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      if (process.env.AGENT_TEST_SKIPS) appendFileSync(process.env.AGENT_TEST_SKIPS, `${error.message}\n`);
      this.skip();
    }
    recording = readFileSync(file);
  });
  beforeEach(() =>
    rig.reset({
      agent: { transcriptionModel: 'ears', recallEnabled: true },
      nodes: [model(whisper.url, { id: 'ears', model: 'whisper-tiny', extraBody: '{"language":"en"}' })],
    }),
  );
  after(() => whisper?.stop());

  it('hears a spoken note, and recalls it', async () => {
    const { agent } = await rig.say(dataUrl('audio/wav', recording));
    console.log(`      heard: ${agent.transcript}`);
    assert.match(agent.transcript, /remember.*meeting.*Friday/i);
    assert.deepEqual(rig.heard, [agent.transcript]);
    assert.match(JSON.stringify(await rig.act('recall', 'meeting')), /Friday/);
  });

  it("passes on the server's refusal of audio that it cannot read", async () => {
    const reply = await rig.send(dataUrl('audio/ogg', OPUS));
    console.log(`      told: ${reply.error?.message}`);
    assertError(reply, 'model-error');
    assert.deepEqual(rig.server.requests, []);
  });
});
