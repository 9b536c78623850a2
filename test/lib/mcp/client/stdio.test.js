const assert = require('node:assert/strict');
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { callAdmin, SECURED_SETTINGS, tokenOf } = require('#harness/admin-api');
const { eventually } = require('#harness/eventually');
const { scratchFolder } = require('#harness/storage');
const { mcpNode, referenceProgram } = require('#support/mcp-servers');
const { call } = require('#support/tool-helpers');
const { callsTools, useRig } = require('#support/use-rig');

/** An ended process stays listed until its parent collects it, which in a container nobody may do. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

describe('MCP servers as programs', () => {
  let rig, folder;
  useRig((started) => (rig = started), {
    settings: { ...SECURED_SETTINGS, agentMemory: { allowStdio: true } },
    env: { PRIVATE_TO_NODE_RED: 'yes' },
  });
  beforeEach(() => (folder = scratchFolder()));

  const program = (...args) => ({ transport: 'stdio', command: process.execPath, args });
  const flowWith = (properties, env) => ({
    agent: { mcpServers: ['mcp'] },
    nodes: [mcpNode('mcp', properties)],
    credentials: { mcp: { env: env ?? '' } },
  });
  async function resultOf(...calls) {
    rig.server.script(callsTools(...calls));
    return (await rig.say('Go')).payload;
  }
  const onceUp = (tool) =>
    eventually(async () => {
      rig.server.script(() => 'ok');
      await rig.say('Hello');
      assert.ok(rig.prompt.tools.includes(tool));
    }, 120_000);
  /** A script that notes its process id, does `first`, and then is the reference server. */
  function wrapped(name, first = '') {
    const [script, pidFile] = [join(folder, 'server.js'), join(folder, 'pid')];
    writeFileSync(
      script,
      `require('fs').writeFileSync(${JSON.stringify(pidFile)}, String(process.pid)); console.log('Welcome!'); ${first};
       import(${JSON.stringify(referenceProgram(name))});`,
    );
    return { script, pid: () => Number(readFileSync(pidFile, 'utf8')) };
  }

  it('gets only its own environment, and is started again after it died in a call', async () => {
    const { script, pid } = wrapped('everything', "process.on('SIGUSR2', () => process.exit(1))");
    await rig.reset(flowWith(program(script), 'GREETING="good day"\n# a comment\n'));
    await onceUp('get-env');
    const env = JSON.parse(await resultOf(call('get-env')));
    assert.deepEqual([env.GREETING, env.PRIVATE_TO_NODE_RED], ['good day', undefined]);

    const result = resultOf(
      call('trigger-long-running-operation', { duration: 25 }),
      call('echo', { message: 'sent' }),
    );
    await eventually(async () => assert.match(JSON.stringify(await rig.act('events.list')), /Echo: sent/));
    process.kill(pid(), 'SIGUSR2');
    assert.match(await result, /Its program ended.*took effect is unknown/);
    await onceUp('echo');
    assert.equal(await resultOf(call('echo', { message: 'again' })), 'Echo: again');
  });

  it("asks before the file server's writes, and passes on its errors", async () => {
    const file = join(folder, 'a note.txt');
    await rig.reset(
      flowWith({ ...program(), args: `"${referenceProgram('filesystem')}" '${folder}'`, approval: 'writes' }),
    );
    await onceUp('write_file');
    assert.match(await resultOf(call('read_text_file', { path: file })), /ENOENT/);
    rig.server.script(callsTools(call('write_file', { path: file, content: 'tea' })));
    const { review } = await rig.say('Write');
    assert.equal(existsSync(file), false);
    await rig.nodeRed.restart();
    await rig.post('/chat', { review: { id: review.id, approved: true } });
    assert.equal(readFileSync(file, 'utf8'), 'tea');
  });

  it('outlives no deploy, even behind a launcher and deaf to signals', async () => {
    const { script, pid } = wrapped('memory', "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)");
    const launcher = `require('child_process').spawn(process.execPath, [${JSON.stringify(script)}], { stdio: 'inherit' })`;
    await rig.reset(flowWith(program('-e', launcher), JSON.stringify({ MEMORY_FILE_PATH: join(folder, 'memory') })));
    await onceUp('read_graph');
    assert.equal(isRunning(pid()), true);
    await rig.deploy({}, 'nodes');
    assert.equal(isRunning(pid()), false);
  });

  it('outlives no deploy while it is still starting', async () => {
    const { script, pid } = wrapped('memory', 'setInterval(() => {}, 1000); return');
    await rig.reset(flowWith(program(script)));
    await eventually(() => assert.ok(pid() > 0));
    await rig.deploy();
    assert.equal(isRunning(pid()), false);
  });

  it('says why it cannot start, without its secrets', async () => {
    const warning = async () => (await rig.say('Hello')).agent.warnings.join();
    await rig.reset(flowWith({ ...program(), command: join(folder, 'missing') }));
    assert.match(await warning(), /command was not found/);
    await rig.reset(flowWith(program('-e', 'throw new Error(`No access with ${process.env.KEY}`)'), 'KEY=swordfish-1'));
    assert.match(await warning(), /Its program ended, after saying: Error: No access with \[redacted\]/);
  });

  it('is started for the dialog only by someone who may deploy, and ended again', async () => {
    const { script, pid } = wrapped('memory');
    await rig.reset(flowWith(program('--version'), 'KEY=swordfish-1'));
    const list = async (user, server) =>
      callAdmin(rig.nodeRed, 'POST mcp/tools', { body: { server }, token: await tokenOf(rig.nodeRed, user) });
    assert.equal((await list('keeper', program(script))).status, 401);
    assert.match((await list('admin', { ...program(script), id: 'mcp' })).body.error.message, /another command/);
    assert.throws(pid, /ENOENT/);
    assert.ok((await list('admin', program(script))).body.tools.some(({ name }) => name === 'read_graph'));
    assert.equal(isRunning(pid()), false);
  });
});
