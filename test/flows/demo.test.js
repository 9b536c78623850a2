const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { eventually } = require('#harness/eventually');
const { freePort } = require('#harness/free-port');
const { startModelServer } = require('#harness/model-server');
const { PACKAGE_ROOT } = require('#harness/node-red');
const { scratchFolder } = require('#harness/storage');

const NO_MODEL = { AGENT_BASE_URL: '', AGENT_MODEL: '', AGENT_API_KEY: '' };

describe('npm start', () => {
  let cwd, url, demo, closed, output;

  beforeEach(() => (cwd = scratchFolder()));
  afterEach(() => stop());

  async function launch(env) {
    const port = await freePort();
    url = `http://127.0.0.1:${port}`;
    output = '';
    demo = spawn(process.execPath, [join(PACKAGE_ROOT, 'dist/scripts/demo/start.js')], {
      cwd,
      env: { ...process.env, ...NO_MODEL, PORT: port, ...env },
    });
    closed = once(demo, 'close');
    for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (text) => (output += text));
  }

  async function start(env) {
    await launch(env);
    await eventually(() => assert.ok(output.includes(`The demo runs at ${url}`), output), 120_000);
  }

  function stop() {
    demo.kill('SIGINT');
    return closed;
  }

  async function chat(user, message) {
    const body = new URLSearchParams({ user, message });
    return (await (await fetch(`${url}/chat`, { method: 'POST', body })).json()).reply;
  }

  it('shows facts and a growing graph with the stand-in, also after a restart', async () => {
    await start();
    assert.match(output, /not a language model/);
    assert.match(await chat('sam', 'My favourite drink is green tea.'), /not a language model\] Noted/);
    await chat('sam', 'I live in Oslo and I work at Globex.');
    for (const button of ['introduce', 'friends', 'move']) {
      assert.equal((await fetch(`${url}/inject/demo-${button}`, { method: 'POST' })).status, 200);
    }
    await eventually(async () => assert.match(await chat('ada', 'Where do I live?'), /lives in Bern[^;]*$/));
    assert.doesNotMatch(output, /\[error\]|\[warn\] \[/);

    await stop();
    await start();
    assert.match(await chat('sam', 'What is my favourite drink?'), /favourite drink is green tea/);
    assert.match(await chat('sam', 'Where do I live?'), /lives in Oslo/);
    assert.match(await chat('sam', 'What does Acme make?'), /Acme makes pumps/);
    const aboutAda = await chat('ada', 'What do you know about me?');
    assert.match(aboutAda, /colour is green.*works at Acme/);
    assert.doesNotMatch(aboutAda, /Rome|Oslo|drink/);
  });

  it('uses the model that the environment selects, and writes its key nowhere', async () => {
    const apiKey = 'key-of-the-demo-test';
    const server = await startModelServer({ apiKey, script: () => 'From the chosen model' });
    try {
      await start({ AGENT_BASE_URL: server.url, AGENT_MODEL: 'chosen', AGENT_API_KEY: apiKey });
      assert.equal(await chat('ada', 'Hello'), 'From the chosen model');
      assert.equal(server.requests[0].model, 'chosen');
      const files = readdirSync(join(cwd, '.demo'), { recursive: true, withFileTypes: true }).filter((f) => f.isFile());
      const written = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
      assert.ok(![output, ...written].join().includes(apiKey));
    } finally {
      await server.close();
    }
  });

  it('says what is missing from half a choice of model', async () => {
    await launch({ AGENT_MODEL: 'chosen' });
    assert.equal((await closed)[0], 1);
    assert.match(output, /Set AGENT_BASE_URL/);
  });
});
