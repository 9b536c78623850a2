// npm run test:postgres [-- files]
import { startPostgres } from '../harness/postgres';
import { runMocha } from './run-mocha';
import { runScript } from './run-script';

/** `npm test` has said all about these: they use the embedded database, or are about a model's or a tool's server. */
const NOT_ABOUT_POSTGRES = [
  'flows/{backup,demo,examples,full-disk,shared-file}',
  'lib/storage/sqlite-*',
  'lib/{common,model,mcp/client}/**/*',
];
const SUITES = [
  ...['postgres', 'flows', 'lib', 'nodes', 'harness'].map((folder) => `test/${folder}/**/*.test.js`),
  ...NOT_ABOUT_POSTGRES.flatMap((file) => ['--ignore', `test/${file}.test.js`]),
];

runScript(async () => {
  if (process.env.AGENT_TEST_POSTGRES_URL) return runMocha(SUITES, {});
  const postgres = await startPostgres();
  return runMocha(SUITES, { AGENT_TEST_POSTGRES_URL: postgres.url }).finally(postgres.dispose);
});
