// npm run bench:cache -- [--memory new|full] [--cache on|off] [--background] [--slots N] [--threads N] [--count] [--calls]
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { AgentFixture } from '../harness/agent-fixture';
import { startRealServer } from '../harness/real-models/servers';
import { runScript } from '../scripts/run-script';
import { type RecordedCall, recordCalls, TURNS } from './prompt-cache/record';
import { countSharedTokens, type Reading, replay } from './prompt-cache/replay';

const MODEL = 'smollm2-135m';
/** One cycle of the default window, so the slow turn in which it moves is among them. */
const TIMED_TURNS = 6;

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

type Flags = z.infer<typeof Flags>;

function readFlags(): Flags {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const options = { memory: text, cache: text, slots: text, threads: text, background: flag, count: flag, calls: flag };
  const flags = Flags.safeParse(parseArgs({ options }).values);
  if (!flags.success) throw new Error(z.prettifyError(flags.error));
  return flags.data;
}

interface Measurement {
  readings: Reading[];
  isCounted: boolean;
  /** For the first call of each of the last turns. */
  firstTokenMs: number[];
}

const isOfTurn = ({ purpose }: Pick<Reading, 'purpose'>): boolean => purpose !== 'background';

async function readCalls(url: string, calls: RecordedCall[], isCounted: boolean, flags: Flags): Promise<Measurement> {
  const sent = calls.filter((call) => flags.background || isOfTurn(call));
  const readings = (await (isCounted ? countSharedTokens : replay)(url, sent)).filter(isOfTurn);
  if (flags.count) return { readings, isCounted, firstTokenMs: [] };
  // The call before the timed ones fills the cache.
  const start = sent.indexOf(sent.filter(({ purpose }) => purpose === 'turn').at(-TIMED_TURNS)!) - 1;
  const timed = (isCounted ? await replay(url, sent.slice(start)) : readings).filter((it) => it.purpose === 'turn');
  return { readings, isCounted, firstTokenMs: timed.slice(-TIMED_TURNS).map(({ ms = 0 }) => ms) };
}

/** On a server of its own, whose cache starts empty. */
async function measure(calls: RecordedCall[], isCounted: boolean, flags: Flags): Promise<Measurement> {
  const server = await startRealServer({
    server: 'llama.cpp',
    model: MODEL,
    template: 'tools',
    threads: flags.threads,
    args: flags.slots ? ['--parallel', String(flags.slots)] : [],
    capSeconds: 3600,
  });
  return readCalls(server.url, calls, isCounted, flags).finally(server.stop);
}

function summaryOf({ readings, isCounted, firstTokenMs }: Measurement): string {
  const total = (field: 'tokens' | 'reused'): number => readings.reduce((sum, reading) => sum + reading[field], 0);
  const share = `${((100 * total('reused')) / total('tokens')).toFixed(1)}% reused${isCounted ? ' (counted)' : ''}`;
  const each = (tokens: number): number => Math.round(tokens / readings.length);
  const reuse = `${share}; a call has ${each(total('tokens'))} tokens and reads ${each(total('tokens') - total('reused'))}`;
  if (firstTokenMs.length === 0) return reuse;
  const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
  const mean = firstTokenMs.reduce((sum, ms) => sum + ms) / firstTokenMs.length;
  const range = `${seconds(Math.min(...firstTokenMs))} to ${seconds(Math.max(...firstTokenMs))}`;
  return `${reuse}; first token after ${seconds(mean)} (mean of the last ${TIMED_TURNS} turns, ${range})`;
}

runScript(async () => {
  const flags = readFlags();
  console.log(`${TURNS} turns, llama.cpp, ${MODEL}`);
  const rig = await AgentFixture.open();
  try {
    for (const memory of flags.memory ? [flags.memory] : (['new', 'full'] as const)) {
      for (const cache of flags.cache ? [flags.cache] : ['on', 'off']) {
        const calls = await recordCalls(rig, { memory, promptCache: cache === 'on' });
        // Reading every prompt whole would take many minutes.
        const isCounted = flags.count || (cache === 'off' && !flags.background);
        const measurement = await measure(calls, isCounted, flags);
        if (flags.calls) console.table(measurement.readings);
        console.log(`Memory ${memory}, promptCache ${cache}: ${summaryOf(measurement)}`);
      }
    }
  } finally {
    await rig.dispose();
  }
});
