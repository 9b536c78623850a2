// npm run soak [-- --short --engine sqlite|postgres --seed text]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { freshDatabaseUrl, startPostgres } from '../../harness/postgres';
import { scratchFolder } from '../../harness/storage';
import { runScript } from '../run-script';
import type { Findings } from './findings';
import { type Plan, planOf } from './plan';
import { soak } from './soak';

const ENGINES: Record<string, (plan: Plan) => Promise<Findings>> = {
  sqlite: (plan) => soak(plan, { engine: 'sqlite', file: join(scratchFolder(), 'memory.sqlite') }),
  async postgres(plan) {
    const given = process.env.AGENT_TEST_POSTGRES_URL;
    if (given) return soak(plan, { engine: 'postgres', url: await freshDatabaseUrl(given) });
    const { url, dispose } = await startPostgres();
    return soak(plan, { engine: 'postgres', url }).finally(dispose);
  },
};

runScript(async () => {
  const { values } = parseArgs({
    options: { short: { type: 'boolean' }, engine: { type: 'string' }, seed: { type: 'string' } },
  });
  const { short = false, engine, seed = '1' } = values;
  const chosen = Object.entries(ENGINES).filter(([name]) => name === (engine ?? name));
  if (chosen.length === 0) throw new Error(`--engine must be ${Object.keys(ENGINES).join(' or ')}.`);

  let passed = true;
  for (const [name, run] of chosen) {
    console.log(`\n${short ? 'Short' : 'Full'} soak on ${name}, seed ${seed}`);
    const started = performance.now();
    const findings = await run(planOf(seed, short));
    console.log(`${findings}\nIt took ${Math.round((performance.now() - started) / 1000)} s.`);
    passed &&= findings.passed;
  }
  return passed ? 0 : 1;
});
