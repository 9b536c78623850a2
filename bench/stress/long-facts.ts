import { LIMITS } from '../../lib/common/limits';
import { atMost, type Finding, type Row } from '../speed/bench';
import { messageAt, range } from '../speed/corpus';
import { fullAgent, panelRoute, waitDuring } from './waiting';

const FACTS_PER_LIST = 1_000;
const LONGEST_WAIT_MS = 1_000;
const OWNER = { userId: 'heavy' };

export const longFacts: Row = {
  name: 'long-facts',
  title: "Another user's wait during work on as many facts as one user may have, each as long as it may be",
  async measure(bench) {
    const red = await bench.nodeRed();
    await red.deploy(fullAgent('bot'));
    const run = (action: string, payload?: unknown): Promise<void> => red.run('bot', action, payload, OWNER);
    const prose = range(2_000).map((index) => messageAt(index).text);
    // JSON adds two quotes.
    const value = prose.join(' ').slice(0, LIMITS.valueChars - 2);
    let storing = 0;
    for (const list of range(bench.scaled(LIMITS.factsInScope / FACTS_PER_LIST))) {
      await red.call(
        'hold',
        range(FACTS_PER_LIST).map((n) => ({ key: `fact_${list}_${n}`, value })),
      );
      storing = Math.max(storing, await waitDuring(red, 'bot', () => run('facts.set')));
    }
    const ways = {
      'a turn': () => red.call('time', 'bot', [{ payload: 'What about the pump?', ...OWNER }]),
      'facts.list': () => run('facts.list', {}),
      "the panel's search": () => panelRoute(red, 'facts?userId=heavy&search=absent'),
      export: () => run('export', OWNER),
      forget: () => run('forget', OWNER),
    };
    const findings: Finding[] = [atMost(`facts.set, of ${FACTS_PER_LIST}`, storing, LONGEST_WAIT_MS, 'ms')];
    for (const [name, work] of Object.entries(ways))
      findings.push(atMost(name, await waitDuring(red, 'bot', work), LONGEST_WAIT_MS, 'ms'));
    return findings;
  },
};
