import { availableParallelism } from 'node:os';
import { PACKAGE_ROOT, type Runtime } from '../../harness/node-red';
import { runCommand } from '../../harness/run-command';
import { Bench, type Finding, milliseconds, type Row } from './bench';
import { syncTime } from './timing';

export function chosenRows(rows: Row[], names: string[], withPeers: boolean): Row[] {
  if (names.length === 0) return rows.filter(({ needsPeers }) => withPeers || !needsPeers);
  return names.map((name) => {
    const row = rows.find((candidate) => candidate.name === name);
    if (!row) throw new Error(`There is no row "${name}". The rows are: ${rows.map((each) => each.name).join(', ')}.`);
    if (row.needsPeers && !withPeers) throw new Error(`${name} has a peer, so it cannot run with --node-red-4.`);
    return row;
  });
}

function lineOf({ what, figure, target }: Finding): string {
  const verdict = target ? `  (${target.text}: ${target.met ? 'met' : 'MISSED'})` : '';
  return `   ${what.padEnd(46)} ${figure}${verdict}`;
}

export async function runRows(rows: Row[], runtime: Runtime, scale = 1): Promise<void> {
  const version = await runCommand(runtime.node ?? process.execPath, ['--version'], PACKAGE_ROOT);
  console.log(`Node-RED ${runtime.nodeRed ? 5 : 4}, Node.js ${version}, SQLite, ${availableParallelism()} cores.`);
  console.log(`Syncing one page to this disk takes ${milliseconds(syncTime())}.`);

  let missed = 0;
  for (const row of rows) {
    console.log(`\n${row.name}: ${row.title}`);
    const findings = await Bench.measure(row, runtime, scale);
    console.log(findings.map(lineOf).join('\n'));
    missed += findings.filter(({ target }) => target?.met === false).length;
  }
  console.log(`\nTargets missed: ${missed}`);
}
