// npm run bench [-- plain-turn event-loop --node-red-4]
// Mastra needs Node.js 22, so both sides run on it, and this package in Node-RED 5.
// --node-red-4 runs the rows without a peer on this checkout's Node-RED and the Node.js that runs this script.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { runScript } from '../scripts/run-script';
import { PACKAGE_ROOT, type Runtime } from '../harness/node-red';
import { prepareNodeRed5 } from '../harness/node-red-5';
import { runCommand } from '../harness/run-command';
import { Bench, type Finding, milliseconds, type Row } from './speed/bench';
import { eventLoop } from './speed/rows/event-loop';
import { fullTurn } from './speed/rows/full-turn';
import { largeStore } from './speed/rows/large-store';
import { plainTurn } from './speed/rows/plain-turn';
import { recall } from './speed/rows/recall';
import { residentMemory } from './speed/rows/resident-memory';
import { syncTime } from './speed/timing';

const ROWS = [plainTurn, fullTurn, largeStore, recall, eventLoop, residentMemory];

function chosenRows(names: string[], withPeers: boolean): Row[] {
  if (names.length === 0) return ROWS.filter(({ needsPeers }) => withPeers || !needsPeers);
  return names.map((name) => {
    const row = ROWS.find((candidate) => candidate.name === name);
    if (!row) throw new Error(`There is no row "${name}". The rows are: ${ROWS.map((each) => each.name).join(', ')}.`);
    if (row.needsPeers && !withPeers) throw new Error(`${name} has a peer, so it cannot run with --node-red-4.`);
    return row;
  });
}

function lineOf({ what, figure, target }: Finding): string {
  const verdict = target ? `  (${target.text}: ${target.met ? 'met' : 'MISSED'})` : '';
  return `   ${what.padEnd(38)}${figure}${verdict}`;
}

runScript(async () => {
  const { values, positionals } = parseArgs({ options: { 'node-red-4': { type: 'boolean' } }, allowPositionals: true });
  const rows = chosenRows(positionals, !values['node-red-4']);
  const runtime: Runtime = values['node-red-4'] ? {} : await prepareNodeRed5();
  const version = await runCommand(runtime.node ?? process.execPath, ['--version'], PACKAGE_ROOT);
  console.log(`Node-RED ${runtime.nodeRed ? 5 : 4}, Node.js ${version}, SQLite, ${availableParallelism()} cores.`);
  console.log(`Times are medians. Syncing one page to this disk takes ${milliseconds(syncTime())}.`);

  let missed = 0;
  for (const row of rows) {
    console.log(`\n${row.name}: ${row.title}`);
    const findings = await Bench.measure(row, runtime);
    console.log(findings.map(lineOf).join('\n'));
    missed += findings.filter(({ target }) => target?.met === false).length;
  }
  console.log(`\nTargets missed: ${missed}`);
});
