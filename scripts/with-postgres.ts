// npm run test:postgres [-- files]
import { startPostgres } from '../harness/postgres';
import { runMocha } from './run-mocha';
import { runScript } from './run-script';

/** These run on the embedded database whichever engine is under test, so `npm test` has said all about them. */
const EMBEDDED_ONLY = ['test/flows/demo.test.js', 'test/flows/examples.test.js'];
const SUITES = [
  ...['postgres', 'flows', 'lib', 'nodes', 'harness'].map((folder) => `test/${folder}/**/*.test.js`),
  ...EMBEDDED_ONLY.flatMap((file) => ['--ignore', file]),
];

runScript(async () => {
  if (process.env.AGENT_TEST_POSTGRES_URL) return runMocha(SUITES, {});
  const postgres = await startPostgres();
  return runMocha(SUITES, { AGENT_TEST_POSTGRES_URL: postgres.url }).finally(postgres.dispose);
});
