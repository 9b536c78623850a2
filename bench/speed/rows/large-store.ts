import { milliseconds, ratioAtMost, type Row, STORED_MESSAGES, TURNS } from '../bench';
import { benchAgent, IDS } from '../bench-node-red';
import { range } from '../corpus';
import { medianTimes } from '../timing';

const EVENTS = 1_000_000;

/** Half are in the timed session and half in 1,000 others, so that neither a long session nor a large table can hide. */
function sessionOf(index: number): string {
  return index < EVENTS / 2 ? `other-${Math.floor(index / 500)}` : IDS.sessionId;
}

export const largeStore: Row = {
  name: 'large-store',
  title: 'A turn with 1,000,000 events stored, beside 10,000',
  async measure(bench) {
    const red = await bench.nodeRed();
    await red.deploy(benchAgent('small'), benchAgent('large'));
    await red.store('small', range(STORED_MESSAGES));
    await red.store('large', range(EVENTS), (index) => ({ sessionId: sessionOf(index) }));
    const { small, large } = await medianTimes(
      { small: bench.checked(red.turnsOf('small')), large: bench.checked(red.turnsOf('large')) },
      TURNS,
    );
    return [
      { what: '10,000 events', figure: milliseconds(small) },
      { what: '1,000,000 events', figure: milliseconds(large) },
      ratioAtMost('1,000,000 / 10,000', large / small, 1.3),
    ];
  },
};
