import { milliseconds, ratioAtMost, type Row, STORED_MESSAGES, TURNS } from '../bench';
import { benchAgent, IDS } from '../bench-node-red';
import { entityAt, messageAt, questionAbout, range, triplesOf } from '../corpus';
import { medianTimes, type Subject } from '../timing';
import { mastraTurns } from './plain-turn';

const ENTITIES = 10_000;
const RELATIONSHIPS = 30_000;
const EVERYTHING = { persistentMemoryEnabled: true, recallEnabled: true };

export const fullTurn: Row = {
  name: 'full-turn',
  title: "That turn with 20 facts, a 10,000-entity graph and recall, beside Mastra's plain turn",
  needsPeers: true,
  async measure(bench) {
    const red = await bench.nodeRed();
    await red.deploy(benchAgent('learning', EVERYTHING), benchAgent('reading', { ...EVERYTHING, learn: false }));

    async function turnsOf(agentId: string): Promise<Subject> {
      await red.store(agentId, range(STORED_MESSAGES));
      await red.run(
        agentId,
        'facts.set',
        range(20).map((n) => ({ key: `fact_${n}`, value: messageAt(n).text.slice(0, 40) })),
      );
      await red.run(agentId, 'graph.merge', { relationships: triplesOf(RELATIONSHIPS, ENTITIES) }, {});
      return bench.checked(
        async (indexes) => {
          const messages = indexes.map((n) => ({ payload: `${questionAbout(n)} And who is ${entityAt(n)}?`, ...IDS }));
          const times = await red.call('time', agentId, messages);
          // A turn shares the machine with the extraction of the one before. Mastra's turns should not.
          await red.run(agentId, 'flush');
          return times;
        },
        ['facts', 'graph', 'recalled'],
      );
    }

    const { learning, reading, mastra } = await medianTimes(
      { learning: await turnsOf('learning'), reading: await turnsOf('reading'), mastra: await mastraTurns(bench) },
      TURNS,
    );
    return [
      { what: 'agent node, learning from each turn', figure: milliseconds(learning) },
      { what: 'agent node, with learn: false', figure: milliseconds(reading) },
      { what: 'Mastra', figure: milliseconds(mastra) },
      { what: 'with learn: false / Mastra', figure: (reading / mastra).toFixed(2) },
      ratioAtMost('learning / Mastra', learning / mastra, 1),
    ];
  },
};
