// npm run test:browser [-- 4|5] [files]
import type { Runtime } from '../harness/node-red';
import { environmentOf, prepareNodeRed5 } from '../harness/node-red-5';
import { runMocha } from './run-mocha';
import { runScript } from './run-script';

const SUITES = ['test/browser/**/*.test.js'];
const RUNTIMES: Record<string, () => Promise<Runtime>> = { 4: async () => ({}), 5: prepareNodeRed5 };

runScript(async () => {
  const args = process.argv.slice(2);
  const versions = Object.hasOwn(RUNTIMES, args[0] ?? '') ? args.splice(0, 1) : Object.keys(RUNTIMES);
  let code = 0;
  for (const version of versions) {
    console.log(`Node-RED ${version}`);
    code = (await runMocha(SUITES, environmentOf(await RUNTIMES[version]!()), args)) || code;
  }
  return code;
});
