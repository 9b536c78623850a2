import { milliseconds, type Row, STORED_MESSAGES } from '../bench';
import { benchAgent, IDS } from '../bench-node-red';
import { messageAt, questionAbout, range } from '../corpus';
import { startEmbeddings } from '../peers/embeddings';
import { medianTimes } from '../timing';

const TIMES_FASTER = 100;

export const recall: Row = {
  name: 'recall',
  title: "Recall over 10,000 messages, beside mem0's search(), which scans vectors and so is another method",
  needsPeers: true,
  async measure(bench) {
    const red = await bench.nodeRed();
    await red.deploy(benchAgent('recall', { recallEnabled: true }));
    await red.store('recall', range(STORED_MESSAGES));
    const embeddings = await startEmbeddings();
    bench.atEnd(embeddings.close);
    const peer = await bench.peer('mem0', embeddings.url);

    async function ours(indexes: number[]): Promise<number[]> {
      const messages = indexes.map((n) => ({
        action: 'recall',
        payload: { query: questionAbout(n), limit: 10 },
        ...IDS,
      }));
      const times = await red.call('time', 'recall-action', messages);
      const found = (await red.call('lastPayload')) as { text: string }[];
      const wanted = messageAt(indexes.at(-1)!).text;
      if (!found.some(({ text }) => text === wanted)) throw new Error(`Recall did not find "${wanted}".`);
      return times;
    }

    // mem0 takes a second or more for a search, so it gets the first question of each round only.
    const times = await medianTimes(
      { ours, mem0: (indexes) => peer.time(indexes.slice(0, 1).map(questionAbout)) },
      { warmUp: 100, rounds: 15, perRound: 20 },
    );
    const ratio = times.mem0 / times.ours;
    return [
      { what: 'recall action', figure: milliseconds(times.ours) },
      { what: 'mem0', figure: milliseconds(times.mem0) },
      {
        what: 'mem0 / recall',
        figure: ratio.toFixed(0),
        target: { text: `at least ${TIMES_FASTER}`, met: ratio >= TIMES_FASTER },
      },
    ];
  },
};
