import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pipeline } from 'node:stream/promises';
import { request } from 'undici';
import { DAY_MS } from '../../../lib/common/parse-time';
import type { SectionCounts } from '../../../lib/lifecycle/transfer/export-format';
import { scratchFolder } from '../../../harness/storage';
import { expectCount, type Finding, type Row } from '../bench';
import { benchAgent, type BenchNodeRed } from '../bench-node-red';
import { range, triplesOf } from '../corpus';

const MESSAGES = 100_000;
const TRIPLES = 38_000;
const ENTITIES = 12_000;
const MOST = { p99: 20, worst: 100 };

function flowWith(retentionDays: number): Parameters<BenchNodeRed['deploy']> {
  return [benchAgent('source', {}, { retentionDays }), benchAgent('by-action'), benchAgent('by-route')];
}

async function delayDuring(red: BenchNodeRed, what: string, work: () => Promise<unknown>): Promise<Finding> {
  await red.call('watchEventLoop');
  const started = performance.now();
  await work();
  const seconds = (performance.now() - started) / 1000;
  const { p99, worst } = await red.call('eventLoopDelays');
  const ratios = `${(p99 / MOST.p99).toFixed(2)} and ${(worst / MOST.worst).toFixed(2)} of the limits`;
  return {
    what: `${what} (${seconds.toFixed(1)} s)`,
    figure: `p99 ${p99.toFixed(1)} ms, worst ${worst.toFixed(0)} ms: ${ratios}`,
    target: { text: `at most ${MOST.p99} and ${MOST.worst} ms`, met: p99 <= MOST.p99 && worst <= MOST.worst },
  };
}

async function download(url: string, file: string): Promise<void> {
  await pipeline((await request(url)).body, createWriteStream(file));
}

async function upload(url: string, file: string): Promise<SectionCounts> {
  const headers = { 'content-type': 'application/octet-stream' };
  const { body } = await request(url, { method: 'POST', headers, body: createReadStream(file), headersTimeout: 0 });
  return (await body.json()) as SectionCounts;
}

export const eventLoop: Row = {
  name: 'event-loop',
  title: "Node-RED's event-loop delay during long work on 100,000 messages and 38,000 triples",
  async measure(bench) {
    const red = await bench.nodeRed();
    await red.deploy(...flowWith(0));
    const start = Date.now() - 100 * DAY_MS;
    await red.store('source', range(MESSAGES), (index) => ({ time: start + index }));
    const routeOf = (agentId: string): string => `${red.nodeRed.adminUrl}/agent-memory/agents/${agentId}`;
    const file = join(scratchFolder(), 'export.json');
    const findings: Finding[] = [];
    const watch = async (what: string, work: () => Promise<unknown>): Promise<unknown> =>
      findings.push(await delayDuring(red, what, work));
    const expectAll = ({ events, entities }: SectionCounts): void => {
      expectCount('imported events', events, MESSAGES);
      expectCount('imported entities', entities, ENTITIES);
    };

    await watch('idle', () => sleep(3_000));
    await red.call('hold', { relationships: triplesOf(TRIPLES, ENTITIES) });
    await watch('graph.merge', () => red.run('source', 'graph.merge', undefined, {}));
    await watch('export route', () => download(`${routeOf('source')}/export?all=true`, file));
    await watch('import route', async () => expectAll(await upload(`${routeOf('by-route')}/import`, file)));
    await watch('export action', () => red.run('source', 'export', { all: true }));
    await red.call('holdLastPayload');
    await watch('import action', async () => expectAll(await red.act('by-action', 'import')));

    await red.call('hold', null);
    await red.deploy(...flowWith(30));
    const hasEvents = async (): Promise<boolean> =>
      (await red.act<unknown[]>('source', 'events.list', { limit: 1 })).length > 0;
    if (!(await hasEvents())) throw new Error('Retention ended before it could be watched.');
    await watch('retention', async () => {
      while (await hasEvents()) await sleep(100);
    });
    return findings;
  },
};
