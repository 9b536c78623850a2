import { setTimeout as sleep } from 'node:timers/promises';
import { batchesOf } from '../../lib/common/batches';
import { type Bench, type Finding, milliseconds, type Row } from '../speed/bench';
import { benchAgent, type BenchNodeRed } from '../speed/bench-node-red';
import { entityAt, messageAt, questionAbout, range, triplesOf } from '../speed/corpus';
import { median } from '../speed/timing';
import { fullAgent, millisecondsOf } from './waiting';

const USUAL = { messages: 10_000, users: 100, facts: 100, entities: 1_000, jobs: 500 };
const TIMES = 10;
/** What reads everything may grow with it, and the rest may not. Both leave room for noise. */
const MOST = { whole: 15, other: 3 };
/** Below this, nobody notices a growth. */
const UNNOTICED_MS = 100;
const WATCHED_JOBS = 200;
const ASKER = { userId: 'user-0' };
const ROUTES = [
  'sessions',
  'turns?userId=user-0',
  'fact-owners',
  'facts?userId=user-0',
  'graph',
  'graph/layers',
  'graph/search?q=ba',
  'jobs',
  'stored-agents',
];

type Sizes = typeof USUAL;

/** Half of the messages and all of the facts are one user's, whose turns are timed. */
async function fill(red: BenchNodeRed, sizes: Sizes): Promise<void> {
  const half = Math.floor(sizes.messages / 2);
  for (const batch of batchesOf(range(half), 5_000)) await red.run('bot', 'messages.add', batch.map(messageAt), ASKER);
  const each = Math.ceil(half / sizes.users);
  const others = range(sizes.users, 1).map((user) => ({
    action: 'messages.add',
    userId: `user-${user}`,
    payload: range(each, half + user * each).map(messageAt),
  }));
  await red.call('time', 'bot-action', others);
  const facts = range(sizes.facts).map((n) => ({ key: `fact_${n}`, value: messageAt(n).text.slice(0, 40) }));
  await red.run('bot', 'facts.set', facts, ASKER);
  await red.run('bot', 'graph.merge', { relationships: triplesOf(3 * sizes.entities, sizes.entities) }, {});
}

async function timeRoute(red: BenchNodeRed, route: string): Promise<number> {
  const times: number[] = [];
  while (times.length < 5) {
    const started = performance.now();
    const response = await fetch(`${red.nodeRed.adminUrl}/agent-memory/agents/bot/${route}`);
    const body = await response.text();
    if (!response.ok) throw new Error(`${route}: ${body}`);
    times.push(performance.now() - started);
  }
  return median(times);
}

async function measureAt(bench: Bench, factor: number): Promise<{ times: Map<string, number>; peak: number }> {
  const sizes = Object.fromEntries(
    Object.entries(USUAL).map(([name, size]) => [name, bench.scaled(size) * factor]),
  ) as Sizes;
  const red = await bench.nodeRed();
  const nodes = fullAgent('bot').map((node) => (node.id === 'bot-action' ? { ...node, learn: true } : node));
  await red.deploy(fullAgent('bot'), benchAgent('copy'));
  await fill(red, sizes);
  await red.nodeRed.stop();
  const times = new Map<string, number>();
  const turns = (indexes: number[]): Promise<number[]> =>
    red.call(
      'time',
      'bot',
      indexes.map((n) => ({ payload: `${questionAbout(n)} Who is ${entityAt(n)}?`, ...ASKER })),
    );
  times.set('start-up, to the first reply', await millisecondsOf(() => red.nodeRed.restart().then(() => turns([0]))));
  times.set('a turn', median(await turns(range(60))));
  const merges = range(30).map((n) => ({
    action: 'graph.merge',
    payload: { relationships: [{ source: entityAt(n), type: 'feeds', target: `Tank ${n}` }] },
  }));
  times.set('a merge', median(await red.call('time', 'bot-action', merges)));
  for (const route of ROUTES) times.set(`route ${route}`, await timeRoute(red, route));
  times.set('export', await millisecondsOf(() => red.run('bot', 'export', { all: true })));
  await red.call('holdLastPayload');
  times.set('import', await millisecondsOf(() => red.run('copy', 'import')));

  bench.intercept = ({ schemaName }) => (schemaName ? { hang: true } : undefined);
  await red.deploy(nodes);
  const unlearnt = range(sizes.jobs).map((n) => ({
    action: 'messages.add',
    userId: `user-${n % 5}`,
    payload: { role: 'user', text: questionAbout(n) },
  }));
  await red.call('time', 'bot-action', unlearnt);
  times.set('a turn, with the jobs queued', median(await turns(range(30))));
  let extractions = 0;
  bench.intercept = ({ schemaName }) => void (schemaName && (extractions += 1));
  await red.deploy(nodes);
  extractions = 0;
  const working = await millisecondsOf(async () => {
    while (extractions < Math.min(WATCHED_JOBS, sizes.jobs)) await sleep(5);
  });
  times.set(`the first ${WATCHED_JOBS} queued jobs`, working);
  const peak = (await red.call('peakResidentBytes')) / 1e6;
  await red.nodeRed.dispose();
  return { times, peak };
}

export const growth: Row = {
  name: 'growth',
  title: `Ten times ${Object.entries(USUAL)
    .map(([name, size]) => `${size} ${name}`)
    .join(', ')}`,
  async measure(bench) {
    const [usual, large] = [await measureAt(bench, 1), await measureAt(bench, TIMES)];
    const findings = [...large.times].map(([what, time]): Finding => {
      const before = usual.times.get(what)!;
      const most = ['export', 'import'].includes(what) ? MOST.whole : MOST.other;
      return {
        what,
        figure: `${milliseconds(before)}, then ${milliseconds(time)}`,
        target: {
          text: `at most ${most} times, or ${UNNOTICED_MS} ms`,
          met: time <= Math.max(before * most, UNNOTICED_MS),
        },
      };
    });
    return [
      ...findings,
      { what: 'resident, at its peak', figure: `${usual.peak.toFixed(0)} MB, then ${large.peak.toFixed(0)} MB` },
    ];
  },
};
