import { atMost, expectCount, type Finding, type Row } from '../speed/bench';
import { benchAgent, type BenchNodeRed } from '../speed/bench-node-red';
import { range } from '../speed/corpus';
import { EXPORTING_AGENT, exportOf } from './export-of';
import { panelRoute, waitDuring } from './waiting';

const TURNS = 50_000;
const LONGEST_WAIT_MS = 1_000;
const KILN = { id: 'kiln', name: 'Kiln', type: 'machine', aliases: [], properties: {} };

/** Nine turns in ten are one user's. */
function exportAfter(turns: number, { withReadings = false } = {}): object {
  const claims = range(turns).flatMap((turn) => {
    const time = new Date(Date.UTC(2020, 0, 1, 0, turn)).toISOString();
    const userId = turn % 10 ? 'talker' : 'other';
    const source = { agentId: EXPORTING_AGENT, runId: `turn-${turn}`, sessionId: userId, userId, time };
    return [
      { aspect: 'existence', name: '', value: KILN.name, source },
      { aspect: 'type', name: '', value: KILN.type, source },
      ...(withReadings ? [{ aspect: 'property', name: 'heat', value: turn, source }] : []),
    ];
  });
  const layer = { userId: null, sessionId: null };
  return exportOf({ entities: [{ ...KILN, agentId: EXPORTING_AGENT, layer, speakerId: null, claims }] });
}

function waysOf(red: BenchNodeRed): Record<string, () => Promise<unknown>> {
  const run = (action: string, payload?: unknown): Promise<void> => red.run('bot', action, payload);
  async function editAndUndo(change: object): Promise<void> {
    const edit = { action: 'saveEntity', ...KILN, ...change };
    const { undo } = await panelRoute<{ undo: string }>(red, 'graph/edits', { edit });
    await panelRoute(red, 'graph/undo', { undo });
  }
  return {
    import: () => run('import'),
    export: () => run('export', { all: true }),
    'graph.merge': () => run('graph.merge', { entities: [{ name: KILN.name, properties: { heat: 900 } }] }),
    "the panel's details": () => panelRoute(red, `graph/entities/${KILN.id}`),
    "the panel's edit and undo": () => editAndUndo({ properties: { heat: 950 } }),
    "the panel's renaming and undo": () => editAndUndo({ name: 'Oven' }),
    'forget, one turn': () => run('forget', { runIds: ['turn-1'] }),
    'forget, the user': () => run('forget', { userId: 'talker' }),
    'import, into what is left': () => run('import'),
    async 'graph.delete'() {
      const { entities } = await red.act<{ entities: number }>('bot', 'graph.delete', { name: KILN.name });
      expectCount('deleted entities', entities, 1);
    },
  };
}

export const longLife: Row = {
  name: 'long-life',
  title: "Another user's wait during work on an entity that 50,000 turns spoke of",
  async measure(bench) {
    const red = await bench.nodeRed();
    await red.deploy(benchAgent('bot', { persistentMemoryEnabled: true, learn: false }, { graphScope: 'agent' }));
    const findings: Finding[] = [];
    for (const withReadings of [false, true]) {
      await red.call('hold', exportAfter(bench.scaled(TURNS), { withReadings }));
      for (const [name, work] of Object.entries(waysOf(red))) {
        const what = withReadings ? `with a property from each turn: ${name}` : name;
        findings.push(atMost(what, await waitDuring(red, 'bot', work), LONGEST_WAIT_MS, 'ms'));
      }
    }
    return findings;
  },
};
