import { batchesOf } from '../../../lib/common/batches';
import { milliseconds, ratioAtMost, type Row, STORED_MESSAGES, TURNS } from '../bench';
import { benchAgent, IDS } from '../bench-node-red';
import { entityAt, messageAt, questionAbout, range, triplesOf } from '../corpus';
import type { Msg } from '../probe';
import { medianTimes, type Subject } from '../timing';
import { mastraTurns } from './plain-turn';

const ENTITIES = 10_000;
const RELATIONSHIPS = 30_000;

export const fullTurn: Row = {
  name: 'full-turn',
  title: "That turn with 20 facts, a 10,000-entity graph and recall, beside Mastra's plain turn",
  needsPeers: true,
  async measure(bench) {
    const red = await bench.nodeRed();
    await red.deploy(benchAgent('full', { persistentMemoryEnabled: true, recallEnabled: true }));
    await red.store('full', range(STORED_MESSAGES));
    const facts = range(20).map((n) => ({ key: `fact_${n}`, value: messageAt(n).text.slice(0, 40) }));
    await red.run('full', 'facts.set', facts);
    await red.run('full', 'graph.merge', { relationships: triplesOf(RELATIONSHIPS, ENTITIES) }, {});

    let asked = 0;
    const question = (n: number): Msg => ({ payload: `${questionAbout(n)} And who is ${entityAt(n)}?`, ...IDS });

    /** The turns of a burst follow each other at once. Its extractions end before the next burst, or Mastra, starts. */
    function inBurstsOf(size: number): Subject {
      return bench.checked(
        async (indexes) => {
          const times: number[] = [];
          for (const burst of batchesOf(indexes, size)) {
            times.push(
              ...(await red.call(
                'time',
                'full',
                burst.map(() => question(asked++)),
              )),
            );
            await red.run('full', 'flush');
          }
          return times;
        },
        ['facts', 'graph', 'recalled'],
      );
    }

    const { alone, burst, mastra } = await medianTimes(
      { alone: inBurstsOf(1), burst: inBurstsOf(TURNS.perRound), mastra: await mastraTurns(bench) },
      TURNS,
    );
    return [
      { what: 'agent node, after the last extraction', figure: milliseconds(alone) },
      { what: 'agent node, during that extraction', figure: milliseconds(burst) },
      { what: 'Mastra', figure: milliseconds(mastra) },
      ratioAtMost('after / Mastra', alone / mastra, 1),
      ratioAtMost('during / Mastra', burst / mastra, 1),
    ];
  },
};
