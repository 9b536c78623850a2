const { once } = require('node:events');
const { createServer } = require('node:http');
const { buffer } = require('node:stream/consumers');

/** A transcription server for a suite. It hears `answer`, and keeps the forms that it was sent. */
function useSpeechServer() {
  const speech = {};
  const server = createServer(async (request, response) => {
    const headers = { 'content-type': request.headers['content-type'] };
    const form = await new Response(await buffer(request), { headers }).formData();
    speech.forms.push({ path: request.url, ...Object.fromEntries(form) });
    response.writeHead(speech.status, { connection: 'close' }).end(JSON.stringify(speech.answer));
  });
  before(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    speech.url = `http://127.0.0.1:${server.address().port}/v1`;
  });
  beforeEach(() => Object.assign(speech, { forms: [], status: 200, answer: { text: ' I moved to\n Graz.\n' } }));
  after(() => server.close());
  return speech;
}

module.exports = { useSpeechServer };
