// npm run bench:stress [-- long-text redeploys --scale 0.1]
// On this checkout's Node-RED. --scale makes the stored data and the counts smaller, for a trial.
import { parseArgs } from 'node:util';
import { runScript } from '../scripts/run-script';
import { chosenRows, runRows } from './speed/run-rows';
import { crowd } from './stress/crowd';
import { growth } from './stress/growth';
import { heavyUser } from './stress/heavy-user';
import { longFacts } from './stress/long-facts';
import { longLife } from './stress/long-life';
import { longText } from './stress/long-text';
import { million } from './stress/million';
import { redeploys } from './stress/redeploys';
import { streamBurst } from './stress/stream-burst';

const ROWS = [longText, streamBurst, million, heavyUser, longFacts, longLife, growth, redeploys, crowd];

runScript(async () => {
  const { values, positionals } = parseArgs({ options: { scale: { type: 'string' } }, allowPositionals: true });
  const scale = Number(values.scale ?? 1);
  if (!(scale > 0)) throw new Error('--scale must be a number above 0.');
  await runRows(chosenRows(ROWS, positionals, false), {}, scale);
});
