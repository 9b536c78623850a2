const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { chownSync, statSync } = require('node:fs');
const { join } = require('node:path');
const { Client } = require('pg');
const { eventually } = require('#harness/eventually');
const { execute, freshDatabaseUrl, startPostgres } = require('#harness/postgres');
const { extracting, linksOf } = require('#support/graph-helpers');
const { assertError, useAgent } = require('#support/use-rig');

describe("a PostgreSQL server's own settings", () => {
  let rig, postgres;
  useAgent((started) => (rig = started));
  // A server of its own: one named by the environment is not ours to change.
  before(async () => (postgres = await startPostgres()));
  after(() => postgres.dispose());

  async function deployOn(url, changes) {
    rig.storage = { engine: 'postgres', url };
    rig.server.script(extracting());
    await rig.deploy(changes);
  }

  async function turnOnTls() {
    const client = new Client(postgres.url);
    await client.connect();
    const folder = (await client.query('show data_directory').finally(() => client.end())).rows[0].data_directory;
    const [key, certificate] = ['server.key', 'server.crt'].map((name) => join(folder, name));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=self-signed'.split(' ');
    execFileSync('openssl', [...request, '-keyout', key, '-out', certificate], { stdio: 'pipe' });
    const { uid, gid } = statSync(folder);
    chownSync(key, uid, gid);
    for (const statement of ['alter system set ssl = on', 'select pg_reload_conf()'])
      await execute(postgres.url, statement);
  }

  it('may have a self-signed certificate under sslmode=require, but not under verify-full', async () => {
    await turnOnTls();
    await deployOn(`${postgres.url}?sslmode=require`);
    await eventually(() => rig.say('Hello'));
    await deployOn(`${postgres.url}?sslmode=verify-full`);
    assertError(await rig.send('Hello'), 'storage-error', /certificate/);
  });

  for (const level of ['repeatable read', 'serializable']) {
    it(`may have the default isolation ${level}`, async () => {
      const url = await freshDatabaseUrl(postgres.url);
      await execute(
        url,
        `alter database ${new URL(url).pathname.slice(1)} set default_transaction_isolation = '${level}'`,
      );
      await deployOn(url, { memory: { scope: 'user' }, agent: { persistentMemoryEnabled: true } });
      await Promise.all(
        Array.from({ length: 12 }, (_, n) => rig.say(`I like Thing${n}.`, { userId: 'a', sessionId: n })),
      );
      assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
      assert.equal((await linksOf(rig, { userId: 'a' })).length, 12);
    });
  }
});
