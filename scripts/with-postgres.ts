// npm run test:postgres [-- files]
import { startPostgres } from '../harness/postgres';
import { runMocha } from './run-mocha';
import { runScript } from './run-script';

/** These are about the embedded database, or use it whichever engine is under test, so `npm test` has said all. */
const EMBEDDED_ONLY = ['flows/backup', 'flows/demo', 'flows/examples', 'flows/full-disk', 'lib/storage/sqlite-file'];
const SUITES = [
  ...['postgres', 'flows', 'lib', 'nodes', 'harness'].map((folder) => `test/${folder}/**/*.test.js`),
  ...EMBEDDED_ONLY.flatMap((file) => ['--ignore', `test/${file}.test.js`]),
];

runScript(async () => {
  if (process.env.AGENT_TEST_POSTGRES_URL) return runMocha(SUITES, {});
  const postgres = await startPostgres();
  return runMocha(SUITES, { AGENT_TEST_POSTGRES_URL: postgres.url }).finally(postgres.dispose);
});
