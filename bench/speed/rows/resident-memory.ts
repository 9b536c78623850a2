import { batchesOf } from '../../../lib/common/batches';
import type { Row } from '../bench';
import { benchAgent, type BenchNodeRed } from '../bench-node-red';
import { questionAbout, range } from '../corpus';
import { median, type Subject } from '../timing';

const TURNS = 10_000;
const SESSIONS = 1_000;
const MOST_EXTRA_MB = 60;
/** Less than this over 3,000 turns is within the swing of garbage collection. */
const MOST_GROWTH_MB = 5;

const megabytes = (value: number): string => `${value.toFixed(0)} MB`;

/** Resident megabytes for each thousand turns: the median of ten readings, with no forced garbage collection. */
async function residentDuring(red: BenchNodeRed, turns: Subject): Promise<number[]> {
  const readings: number[] = [];
  for (const indexes of batchesOf(range(TURNS), 100)) {
    await turns(indexes);
    readings.push((await red.call('residentBytes')) / 1e6);
  }
  return [...batchesOf(readings, 10)].map(median);
}

export const residentMemory: Row = {
  name: 'resident-memory',
  title: 'Resident memory after 10,000 turns over 1,000 sessions, beside as many bare generateText calls',
  async measure(bench) {
    const alone = await bench.nodeRed({ withPackage: false });
    const bare = await residentDuring(alone, alone.bareCalls);
    const red = await bench.nodeRed();
    await red.deploy(benchAgent('busy'));
    const agent = await residentDuring(red, (indexes) =>
      red.call(
        'time',
        'busy',
        indexes.map((n) => ({ payload: questionAbout(n), sessionId: n % SESSIONS })),
      ),
    );
    const extra = agent.at(-1)! - bare.at(-1)!;
    const growth = agent.at(-1)! - agent.at(-4)!;
    const series = (values: number[]): string => `${values.map(Math.round).join(' ')} MB`;
    return [
      { what: 'bare calls, by the thousand', figure: series(bare) },
      { what: 'agent node, by the thousand', figure: series(agent) },
      {
        what: 'above the bare calls',
        figure: megabytes(extra),
        target: { text: `at most ${MOST_EXTRA_MB} MB`, met: extra <= MOST_EXTRA_MB },
      },
      {
        what: 'growth in the last 3,000 turns',
        figure: megabytes(growth),
        target: { text: `at most ${MOST_GROWTH_MB} MB`, met: growth <= MOST_GROWTH_MB },
      },
    ];
  },
};
