import { type Bench, milliseconds, ratioAtMost, type Row, STORED_MESSAGES, TURNS } from '../bench';
import { benchAgent } from '../bench-node-red';
import { questionAbout, range } from '../corpus';
import { medianTimes, type Subject } from '../timing';

export async function mastraTurns(bench: Bench): Promise<Subject> {
  const mastra = await bench.peer('mastra');
  return bench.checked((indexes) => mastra.time(indexes.map(questionAbout)));
}

export const plainTurn: Row = {
  name: 'plain-turn',
  title: 'A turn with the last 20 of 10,000 messages, beside Mastra',
  needsPeers: true,
  async measure(bench) {
    const red = await bench.nodeRed();
    // Mastra's agent offers no tools either.
    await red.deploy(benchAgent('plain', { memoryTools: 'off' }));
    await red.store('plain', range(STORED_MESSAGES));
    const { bare, agent, mastra } = await medianTimes(
      {
        bare: bench.checked(red.bareCalls),
        agent: bench.checked(red.turnsOf('plain')),
        mastra: await mastraTurns(bench),
      },
      TURNS,
    );
    const aboveFloor = (time: number): string => `${milliseconds(time)}, ${(time / bare).toFixed(1)} times the floor`;
    return [
      { what: 'bare generateText, the floor', figure: milliseconds(bare) },
      { what: 'agent node', figure: aboveFloor(agent) },
      { what: 'Mastra', figure: aboveFloor(mastra) },
      ratioAtMost('agent node / the floor', agent / bare, 3),
      ratioAtMost('agent node / Mastra', agent / mastra, 0.5),
    ];
  },
};
