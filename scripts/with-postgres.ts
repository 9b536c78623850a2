// npm run test:postgres [-- files]
import { startPostgres } from '../harness/postgres';
import { runMocha } from './run-mocha';
import { runScript } from './run-script';

const SUITES = ['lib', 'flows', 'postgres'].map((folder) => `test/${folder}/**/*.test.js`);

runScript(async () => {
  if (process.env.AGENT_TEST_POSTGRES_URL) return runMocha(SUITES, {});
  const postgres = await startPostgres();
  return runMocha(SUITES, { AGENT_TEST_POSTGRES_URL: postgres.url }).finally(postgres.dispose);
});
