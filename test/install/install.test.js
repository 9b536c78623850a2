const assert = require('node:assert/strict');
const { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { basename, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const manifest = require('../../package.json');
const { EXAMPLE_NAMES, withModelUrl } = require('#support/examples');
const { startModelServer } = require('#harness/model-server');
const { PACKAGE_NAME, PACKAGE_ROOT, startNodeRed } = require('#harness/node-red');
const { prepareNodeRed5 } = require('#harness/node-red-5');
const { pack } = require('#harness/pack');
const { runCommand } = require('#harness/run-command');
const { offerSqlitePrebuild } = require('./sqlite-prebuild');

const HTTP_EXAMPLE = '02 - Chat over HTTP with memory for each user';
/** To build a git URL, npm installs the lock file's better-sqlite3, and may compile it only to throw it away. */
const QUICK_NPM = { CFLAGS: '-O0', CXXFLAGS: '-O0', npm_config_prefer_offline: 'true', npm_config_audit: 'false' };
const RUNTIMES = [
  { name: 'Node-RED 4.1', version: /Node-RED version: v4\.1\./, prepare: async () => ({}) },
  { name: 'Node-RED 5', version: /Node-RED version: v5\./, prepare: prepareNodeRed5 },
];

/** A repository of the sources as they are now, with nothing built, like a fresh clone. */
async function createRepository(folder) {
  const listed = await runCommand(
    'git',
    ['ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    PACKAGE_ROOT,
  );
  const files = listed.split('\0').filter((file) => file && existsSync(join(PACKAGE_ROOT, file)));
  for (const file of files) cpSync(join(PACKAGE_ROOT, file), join(folder, file));
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  await runCommand('git', ['init'], folder);
  await runCommand('git', ['add', '.'], folder);
  await runCommand('git', [...settings.flatMap((each) => ['-c', each]), 'commit', '-m', 'Sources'], folder);
  return `git+${pathToFileURL(folder)}`;
}

describe('installing the package', function () {
  // On Node.js 20, better-sqlite3 may have to be compiled.
  this.timeout(15 * 60_000);
  let folder, tarball, gitUrl, server, nodeRed;

  before(async () => {
    folder = mkdtempSync(join(tmpdir(), 'agent-install-'));
    Object.assign(process.env, QUICK_NPM);
    await offerSqlitePrebuild(folder);
    tarball = await pack(folder);
    gitUrl = await createRepository(join(folder, 'repository'));
  });
  after(() => rmSync(folder, { recursive: true, force: true }));
  beforeEach(async () => (server = await startModelServer()));
  afterEach(() => Promise.all([server.close(), nodeRed?.dispose()]));

  async function get(path, accept = 'application/json') {
    const response = await fetch(nodeRed.adminUrl + path, { headers: { accept, connection: 'close' } });
    assert.equal(response.status, 200, `GET ${path}`);
    return accept === 'application/json' ? response.json() : response.text();
  }

  async function assertEditorIsServed() {
    const { nodes } = await get(`/nodes/${PACKAGE_NAME}`);
    assert.deepEqual(
      nodes.filter(({ err }) => err),
      [],
    );
    assert.deepEqual(nodes.flatMap(({ types }) => types).sort(), Object.keys(manifest['node-red'].nodes).sort());
    assert.match(await get('/plugins', 'text/html'), /agent-memory-panel/);
    for (const file of tarball.files.filter((path) => path.startsWith('resources/'))) {
      await get(file.replace('resources', `/resources/${PACKAGE_NAME}`), '*/*');
    }
  }

  async function assertExampleRemembers() {
    const example = await get(`/library/examples/flows/${PACKAGE_NAME}/${encodeURIComponent(HTTP_EXAMPLE)}`);
    await nodeRed.deploy(withModelUrl(example, server.url));
    const write = { toolCalls: [{ name: 'memory_write', input: { key: 'drink', value: 'sencha' } }] };
    server.script(({ last }) => (last.text.endsWith('I like green tea.') ? write : 'Noted.'));
    const answer = await nodeRed.post('/examples/chat', { user: 'ada', message: 'I like green tea.' });
    assert.deepEqual(answer, { status: 200, body: { reply: 'Noted.' } });

    await nodeRed.restart();
    await nodeRed.post('/examples/chat', { user: 'ada', message: 'What do I drink?' });
    const { system, messages, lastUser } = server.requests.at(-1);
    assert.match(lastUser, /<\/context>\s+What do I drink\?$/);
    assert.match(system, /sencha/);
    assert.equal(messages[0].text, 'I like green tea.');
  }

  it('packs the product and its examples, and no demo, tests or benchmarks', () => {
    const isProduct = /^(dist\/(lib|nodes)\/|examples\/|resources\/|(package\.json|README\.md|LICENSE)$)/;
    assert.deepEqual(
      tarball.files.filter((file) => !isProduct.test(file) || /demo|stand-in|\.test\./.test(file)),
      [],
    );
    const { nodes, plugins } = manifest['node-red'];
    const entries = Object.values({ ...nodes, ...plugins }).flatMap((file) => [file, file.replace(/js$/, 'html')]);
    const examples = EXAMPLE_NAMES.map((name) => `examples/${name}.json`);
    assert.deepEqual(
      [...entries, ...examples].filter((file) => !tarball.files.includes(file)),
      [],
    );
  });

  for (const { name, version, prepare } of RUNTIMES) {
    describe(`on ${name}`, () => {
      let runtime;
      before(async () => (runtime = await prepare()));

      it("runs the HTTP example after the Palette Manager's upload", async () => {
        nodeRed = await startNodeRed({ runtime, linkPackage: false });
        assert.match(nodeRed.log(), version);
        assert.deepEqual(
          (await get('/nodes')).filter(({ module }) => module === PACKAGE_NAME),
          [],
        );
        const body = new FormData();
        body.set('tarball', new Blob([readFileSync(tarball.path)]), basename(tarball.path));
        const response = await fetch(`${nodeRed.adminUrl}/nodes`, { method: 'POST', body });
        assert.equal(response.status, 200, `${await response.text()}\n${nodeRed.log()}`);
        await assertEditorIsServed();
        await assertExampleRemembers();
      });

      it('runs the HTTP example after an install from a git URL', async () => {
        const userDir = join(folder, name);
        mkdirSync(userDir);
        const flags = [
          '--prefix',
          userDir,
          '--omit=dev',
          '--engine-strict',
          '--prefer-offline',
          '--no-audit',
          '--no-fund',
        ];
        await runCommand('npm', ['install', ...flags, gitUrl], userDir, runtime.node);
        nodeRed = await startNodeRed({ runtime, userDir, linkPackage: false });
        assert.match(nodeRed.log(), version);
        await assertEditorIsServed();
        await assertExampleRemembers();
      });
    });
  }
});
