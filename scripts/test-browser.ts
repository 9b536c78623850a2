// npm run test:browser [-- files]
import { environmentOf, prepareNodeRed5 } from '../harness/node-red-5';
import { runMocha } from './run-mocha';
import { runScript } from './run-script';

const SUITES = ['test/browser/**/*.test.js'];

runScript(async () => {
  console.log('Node-RED 4.1');
  const onFour = await runMocha(SUITES, environmentOf({}));
  console.log('Node-RED 5');
  const onFive = await runMocha(SUITES, environmentOf(await prepareNodeRed5()));
  return onFour || onFive;
});
