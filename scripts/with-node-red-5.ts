// npm run test:node-red-5 [-- files]
import { environmentOf, prepareNodeRed5 } from '../harness/node-red-5';
import { runMocha } from './run-mocha';
import { runScript } from './run-script';

runScript(async () => runMocha(['test/flows/**/*.test.js'], environmentOf(await prepareNodeRed5())));
