import type { Finding, Row } from '../speed/bench';
import type { Holdings } from '../speed/holdings';
import { BYSTANDER, fullAgent } from './waiting';

const REDEPLOYS = 200;
/** Compiled code and Node-RED's own caches go on growing for a while. */
const WARM_UP = 30;
const TYPES = ['full', 'nodes', 'flows'] as const;
/** What comes and goes by itself, such as a connection that is kept open. A leak of one for each deploy is far above. */
const SLACK: Holdings = { heapKilobytes: 3_000, handles: 5, workers: 0, timers: 10, routes: 0, listeners: 0 };

export const redeploys: Row = {
  name: 'redeploys',
  title: `What Node-RED holds before and after ${REDEPLOYS} redeploys, full and partial, each with a turn`,
  async measure(bench) {
    const red = await bench.nodeRed();
    await red.call('watchTimers');
    let revision = 0;
    async function after(deploys: number): Promise<Holdings> {
      for (const last = revision + deploys; revision < last; revision++) {
        const endpoint = {
          id: 'endpoint',
          type: 'agent-endpoint',
          name: String(revision),
          agent: 'bot',
          path: '/bot',
        };
        await red.deployAs(TYPES[revision % TYPES.length]!, fullAgent('bot', { name: String(revision) }), endpoint);
        await red.call('time', 'bot', [BYSTANDER]);
      }
      await red.run('bot', 'flush');
      return red.call('holdings');
    }
    const [before, now] = [await after(bench.scaled(WARM_UP)), await after(bench.scaled(REDEPLOYS))];
    return (Object.keys(SLACK) as (keyof Holdings)[]).map((what): Finding => ({
      what,
      figure: `${before[what]}, then ${now[what]}`,
      target: { text: `at most ${SLACK[what]} more`, met: now[what] - before[what] <= SLACK[what] },
    }));
  },
};
