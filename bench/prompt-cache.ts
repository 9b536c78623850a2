// npm run bench:cache -- [--memory new|full] [--cache on|off] [--background] [--slots N] [--threads N] [--count] [--calls]
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { AgentFixture } from '../harness/agent-fixture';
import { startRealServer } from '../harness/real-models/servers';
import { runScript } from '../scripts/run-script';
import { type RecordedCall, recordCalls, TURNS } from './prompt-cache/record';
import { countSharedTokens, type Reading, replay } from './prompt-cache/replay';

const MODEL = 'smollm2-135m';

const Flags = z
  .object({
    memory: z.enum(['new', 'full']).optional(),
    cache: z.enum(['on', 'off']).optional(),
    slots: z.coerce.number().int().positive().optional(),
    threads: z.coerce.number().int().positive().default(1),
    background: z.boolean().default(false),
    count: z.boolean().default(false),
    calls: z.boolean().default(false),
  })
  .refine(({ count, background }) => !(count && background), '--count cannot tell what --background costs.');

function readFlags(): z.infer<typeof Flags> {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const options = { memory: text, cache: text, slots: text, threads: text, background: flag, count: flag, calls: flag };
  const flags = Flags.safeParse(parseArgs({ options }).values);
  if (!flags.success) throw new Error(z.prettifyError(flags.error));
  return flags.data;
}

/** On a server of its own, whose cache starts empty. */
async function measure(calls: RecordedCall[], flags: z.infer<typeof Flags>): Promise<Reading[]> {
  const server = await startRealServer({
    server: 'llama.cpp',
    model: MODEL,
    template: 'tools',
    threads: flags.threads,
    args: flags.slots ? ['--parallel', String(flags.slots)] : [],
    capSeconds: 3600,
  });
  const sent = calls.filter(({ purpose }) => flags.background || purpose !== 'background');
  const readings = await (flags.count ? countSharedTokens : replay)(server.url, sent).finally(server.stop);
  return readings.filter(({ purpose }) => purpose !== 'background');
}

function summaryOf(readings: Reading[]): string {
  const total = (field: 'tokens' | 'reused'): number => readings.reduce((sum, reading) => sum + reading[field], 0);
  const share = ((100 * total('reused')) / total('tokens')).toFixed(1);
  const each = (tokens: number): number => Math.round(tokens / readings.length);
  const reuse = `${share}% reused; a call has ${each(total('tokens'))} tokens and reads ${each(total('tokens') - total('reused'))}`;

  const times = readings.flatMap(({ purpose, ms }) => (purpose === 'turn' && ms ? [ms] : [])).sort((a, b) => a - b);
  const seconds = (quantile: number): string =>
    ((times[Math.ceil(quantile * times.length) - 1] ?? 0) / 1000).toFixed(1);
  return times.length > 0 ? `${reuse}; first token after ${seconds(0.5)} s (median), ${seconds(1)} s at most` : reuse;
}

runScript(async () => {
  const flags = readFlags();
  console.log(`${TURNS} turns, llama.cpp, ${MODEL}${flags.count ? ', counted without running the model' : ''}`);
  const rig = await AgentFixture.open();
  try {
    for (const memory of flags.memory ? [flags.memory] : (['new', 'full'] as const)) {
      for (const cache of flags.cache ? [flags.cache] : ['on', 'off']) {
        const readings = await measure(await recordCalls(rig, { memory, promptCache: cache === 'on' }), flags);
        if (flags.calls) console.table(readings);
        console.log(`Memory ${memory}, promptCache ${cache}: ${summaryOf(readings)}`);
      }
    }
  } finally {
    await rig.dispose();
  }
});
