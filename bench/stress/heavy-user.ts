import { setTimeout as sleep } from 'node:timers/promises';
import type { FlowNode } from '../../harness/flow-node';
import type { GraphEdit } from '../../lib/graph/view/view-types';
import type { MemoryEvent } from '../../lib/memory/events/event-types';
import { atMost, type Finding, type Row } from '../speed/bench';
import { benchAgent, type BenchNodeRed } from '../speed/bench-node-red';
import { entityAt, messageAt, range } from '../speed/corpus';
import { fullAgent, panelRoute, waitDuring } from './waiting';

const SIZES = { messages: 50_000, sessions: 5_000, facts: 10_000, links: 10_000, moves: 3_000, jobs: 10_000 };
const LONGEST_WAIT_MS = 1_000;
const HEAVY = { userId: 'heavy', sessionId: 'long' };
const OLD = { time: '2020-01-01T00:00:00Z' };

/** Three more agents in the database of `bot`: with one graph for all users, with a retention, and to import into. */
function flowWith(retentionDays: number): FlowNode[] {
  const others = [
    benchAgent('shared', { persistentMemoryEnabled: true }),
    benchAgent('expiring', {}, { retentionDays }),
    fullAgent('copy'),
  ].flat();
  return [
    ...fullAgent('bot'),
    ...others.flatMap((node) =>
      node.type === 'agent-storage' ? [] : node.type === 'agent-memory' ? { ...node, storage: 'bot-storage' } : node,
    ),
    { ...fullAgent('bot').at(-1)!, id: 'learning-action', learn: true },
  ];
}

/** Merges the entity into another in the panel, and takes that back. */
async function mergeAndUndo(red: BenchNodeRed, name: string): Promise<void> {
  const layer = { userId: HEAVY.userId };
  const edit = (change: GraphEdit): Promise<{ id: string; undo: string }> =>
    panelRoute(red, 'graph/edits', { ...layer, edit: change });
  const { entities } = await panelRoute<{ entities: { id: string }[] }>(red, `graph/matches?userId=heavy&q=${name}`);
  const other = await edit({ action: 'saveEntity', name: `Other ${name}`, type: '', aliases: [], properties: {} });
  const { undo } = await edit({ action: 'mergeEntities', id: entities[0]!.id, intoId: other.id });
  await panelRoute(red, 'graph/undo', { undo });
}

function waysOf(red: BenchNodeRed, sizes: typeof SIZES): Record<string, () => Promise<unknown>> {
  const run = (action: string, payload?: unknown, agentId = 'bot'): Promise<void> =>
    red.run(agentId, action, payload, HEAVY);
  const messages = (count: number, detailsOf: (index: number) => object = () => ({})): object[] =>
    range(count).map((index) => ({ ...messageAt(index), ...detailsOf(index) }));
  const hub = { relationships: range(sizes.links).map((n) => ({ source: 'Plant', type: 'has', target: entityAt(n) })) };
  const moves = (count: number, minute: number): object => ({
    relationships: range(count).map((hour) => ({
      source: 'Forklift',
      type: 'located_in',
      target: `Bay ${(hour + minute) % 200}`,
      validFrom: new Date(Date.UTC(2020, 0, 1, hour, minute)).toISOString(),
    })),
  });
  const sessionOf = (index: number): object => ({ sessionId: `s${Math.floor(index / 2) % sizes.sessions}` });
  const facts = range(sizes.facts).map((n) => ({ key: `fact_${n}`, value: messageAt(n).text }));
  return {
    'messages.add, to one session': () => run('messages.add', messages(sizes.messages)),
    'messages.add, to many': () => run('messages.add', messages(sizes.messages, sessionOf)),
    'messages.add, to learn from': () => run('messages.add', messages(2 * sizes.jobs), 'learning'),
    'messages.add, of long ago': () =>
      run(
        'messages.add',
        messages(sizes.messages, () => OLD),
        'expiring',
      ),
    'facts.set': () => run('facts.set', facts),
    'graph.merge': () => run('graph.merge', hub).then(() => run('graph.merge', hub, 'shared')),
    // The copy gets some of its own, for the import to fit in.
    'graph.merge, of a history': () =>
      run('graph.merge', moves(sizes.moves, 0)).then(() => run('graph.merge', moves(10, 30), 'copy')),
    'a turn': () => red.call('time', 'bot', [{ payload: 'What does the Plant have?', ...HEAVY }]),
    'facts.list': () => run('facts.list'),
    'events.list': () => run('events.list', { limit: sizes.messages }),
    'graph.get': () => run('graph.get'),
    "the panel's graph": () => panelRoute(red, 'graph?userId=heavy'),
    "the panel's sessions": () => panelRoute(red, 'sessions'),
    "the panel's merge and undo, of a hub": () => mergeAndUndo(red, 'Plant'),
    "the panel's merge and undo, of a history": () => mergeAndUndo(red, 'Forklift'),
    export: () => run('export', { userId: 'heavy' }).then(() => red.call('holdLastPayload')),
    import: () => run('import', undefined, 'copy'),
    async 'forget, one turn'() {
      const before = { before: new Date().toISOString(), limit: 1, method: 'agent.request' };
      const [event] = await red.act<MemoryEvent[]>('bot', 'events.list', before, { ...HEAVY, sessionId: 's0' });
      await run('forget', { runIds: [event?.runId] });
    },
    'graph.delete': () => run('graph.delete', { name: 'Plant' }),
    'history.clear': () => run('history.clear'),
    async retention() {
      await red.deployAs('nodes', flowWith(30));
      while ((await red.act<unknown[]>('expiring', 'events.list', { limit: 1 }, HEAVY)).length > 0) await sleep(200);
    },
    'forget, in a graph for all': () => run('forget', { userId: 'heavy' }, 'shared'),
    'forget, the user': () => run('forget', { userId: 'heavy' }),
  };
}

export const heavyUser: Row = {
  name: 'heavy-user',
  title: "Another user's wait while one user's very large memory is stored, read and removed",
  async measure(bench) {
    const red = await bench.nodeRed();
    await red.deploy(flowWith(0));
    // The jobs stay queued.
    bench.intercept = ({ schemaName }) => (schemaName ? { hang: true } : undefined);
    const sizes = Object.fromEntries(Object.entries(SIZES).map(([name, size]) => [name, bench.scaled(size)]));
    const findings: Finding[] = [];
    for (const [name, work] of Object.entries(waysOf(red, sizes as typeof SIZES)))
      findings.push(atMost(name, await waitDuring(red, 'bot', work), LONGEST_WAIT_MS, 'ms'));
    return findings;
  },
};
