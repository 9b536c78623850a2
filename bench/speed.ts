// npm run bench [-- plain-turn event-loop --node-red-4]
// Times are medians.
// Mastra needs Node.js 22, so both sides run on it, and this package in Node-RED 5.
// --node-red-4 runs the rows without a peer on this checkout's Node-RED and the Node.js that runs this script.
import { parseArgs } from 'node:util';
import { runScript } from '../scripts/run-script';
import type { Runtime } from '../harness/node-red';
import { prepareNodeRed5 } from '../harness/node-red-5';
import { eventLoop } from './speed/rows/event-loop';
import { fullTurn } from './speed/rows/full-turn';
import { largeStore } from './speed/rows/large-store';
import { plainTurn } from './speed/rows/plain-turn';
import { recall } from './speed/rows/recall';
import { residentMemory } from './speed/rows/resident-memory';
import { chosenRows, runRows } from './speed/run-rows';
import { longText } from './stress/long-text';
import { million } from './stress/million';
import { streamBurst } from './stress/stream-burst';

const ROWS = [plainTurn, fullTurn, largeStore, recall, eventLoop, residentMemory, longText, streamBurst, million];

runScript(async () => {
  const { values, positionals } = parseArgs({ options: { 'node-red-4': { type: 'boolean' } }, allowPositionals: true });
  const rows = chosenRows(ROWS, positionals, !values['node-red-4']);
  const runtime: Runtime = values['node-red-4'] ? {} : await prepareNodeRed5();
  await runRows(rows, runtime);
});
