import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { PACKAGE_NAME } from '../../harness/node-red';

const IDLE_MS = 5_000;

/** The milliseconds from the last click or key of `act` to the frame after `condition`, a script, first holds. */
export async function timeUntil(page: Page, condition: string, act: () => Promise<unknown>): Promise<number> {
  await page.evaluate(`void (window.elapsed = (async () => {
    let started;
    const note = ({ timeStamp }) => (started = timeStamp);
    for (const event of ['click', 'keydown']) addEventListener(event, note, true);
    while (!(started && (${condition}))) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now() - started;
  })())`);
  await act();
  return page.evaluate('elapsed');
}

/** The milliseconds between the browser's frames while `act` runs. */
export async function frameGaps(page: Page, act: () => Promise<unknown>): Promise<number[]> {
  await page.evaluate(`void (window.gaps = (async () => {
    const times = [];
    for (window.metering = true; metering; ) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - times[index]);
  })())`);
  await act();
  return page.evaluate('(metering = false, gaps)');
}

/** The share of five seconds that the page's main thread spends on the CPU. */
export async function idleLoad(page: Page): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  async function busySeconds(): Promise<number> {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration')!.value;
  }
  const before = await busySeconds();
  await sleep(IDLE_MS);
  const busy = (await busySeconds()) - before;
  await session.detach();
  return (busy * 1000) / IDLE_MS;
}

/** The bytes of this package's script in what the editor loads at its start, uncompressed. */
export async function inlineScriptBytes(adminUrl: string, part: 'plugins' | 'nodes'): Promise<number> {
  const html = await (await fetch(`${adminUrl}/${part}`, { headers: { accept: 'text/html' } })).text();
  const ours = html.split(/<!-- --- \[red-(?:module|plugin):/).filter((set) => set.startsWith(`${PACKAGE_NAME}/`));
  if (ours.length === 0) throw new Error(`The editor's ${part} hold nothing of ${PACKAGE_NAME}.`);
  const scripts = [...ours.join('').matchAll(/<script type="text\/javascript">(.*?)<\/script>/gs)];
  return Buffer.byteLength(scripts.map(([, script]) => script).join(''));
}

/** The bytes of this package's resources that the page has fetched so far, uncompressed. */
export function fetchedScriptBytes(page: Page): Promise<number> {
  return page.evaluate(`performance.getEntriesByType('resource')
    .filter(({ name }) => name.includes('/resources/${PACKAGE_NAME}/'))
    .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0)`);
}
