// npm run test:models [-- files]
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../harness/storage';
import { runMocha } from './run-mocha';
import { runScript } from './run-script';

const SUITES = ['test/models/**/*.test.js'];
/** The exit code that test drivers read as "skipped": it is no pass. */
const SKIPPED = 77;

runScript(async () => {
  const skipsFile = join(scratchFolder(), 'skips.txt');
  writeFileSync(skipsFile, '');
  const code = await runMocha(SUITES, { AGENT_TEST_SKIPS: skipsFile });
  const reasons = new Set(readFileSync(skipsFile, 'utf8').split('\n').filter(Boolean));
  for (const reason of reasons) console.error(`SKIPPED, NOT PASSED: ${reason}`);
  return code || (reasons.size > 0 ? SKIPPED : 0);
});
