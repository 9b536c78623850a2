// npm run bench:panel -- <triples.tsv>: the Graph tab in Chromium, on a graph of source, relation and target lines.
import type { Browser } from 'playwright-core';
import { runScript } from '../scripts/run-script';
import { AgentRig } from '../harness/agent-rig';
import { launchBrowser, openEditor } from '../harness/browser';
import { GraphPage } from '../harness/graph-page';
import { fetchedScriptBytes, frameGaps, idleLoad, inlineScriptBytes, timeUntil } from './panel/browser-meters';
import type { Triple } from './speed/corpus';
import { median } from './speed/timing';
import { mergeTriples, readTriples } from './triples';

const TARGET = { onScreenMs: 2_000, scriptBytes: 100_000 };
const OPENINGS = 5;
const SEARCHES = 10;
const DRAWN = 'drawing.circles.length > 0';

const ms = (values: number[]): string =>
  `median ${median(values).toFixed(0)} ms, worst ${Math.max(...values).toFixed(0)} ms`;
const kB = (bytes: number): string => `${(bytes / 1000).toFixed(1)} kB`;
const percent = (share: number): string => `${(share * 100).toFixed(2)}% of a core`;
const verdict = (met: boolean, target: string): string => `(target ${target}: ${met ? 'met' : 'MISSED'})`;

function report(what: string, ...figures: string[]): void {
  console.log(what.padEnd(46), ...figures);
}

async function freshEditor(browser: Browser, rig: AgentRig): Promise<GraphPage> {
  return GraphPage.watching(await openEditor(browser, rig.nodeRed.adminUrl));
}

async function measureOpening(browser: Browser, rig: AgentRig): Promise<void> {
  const times: number[] = [];
  for (let opening = 0; opening < OPENINGS; opening++) {
    const graph = await freshEditor(browser, rig);
    times.push(await timeUntil(graph.page, DRAWN, () => graph.open('agent')));
    if (opening === 0) report('Graph', (await graph.totals.getAttribute('title'))!.split('. ')[0]!);
    await graph.page.close();
  }
  report(
    'Click on the brain to picture, empty cache',
    ms(times),
    verdict(Math.max(...times) <= TARGET.onScreenMs, '2 s'),
  );
}

async function measureScripts(graph: GraphPage, { nodeRed: { adminUrl } }: AgentRig): Promise<void> {
  const early = await fetchedScriptBytes(graph.page);
  const panel = early + (await inlineScriptBytes(adminUrl, 'plugins'));
  report("Panel's script before a graph is opened", kB(panel), verdict(panel <= TARGET.scriptBytes, '100 kB'));
  report("The nodes' dialogs, besides", kB(await inlineScriptBytes(adminUrl, 'nodes')));
  await graph.open('agent');
  report('Fetched with the first graph', kB((await fetchedScriptBytes(graph.page)) - early));
}

async function measureFrames(graph: GraphPage): Promise<void> {
  const { page } = graph;
  const { circles } = await graph.picture();
  const area = (await graph.canvas.boundingBox())!;
  const gestures = {
    'layout moves': () => graph.button('Tidy layout').click(),
    'pointer sweeps': () => page.mouse.move(area.x + 5, area.y + area.height - 5, { steps: 100 }),
    async 'view is dragged'() {
      await page.mouse.down();
      await page.mouse.move(area.x + 200, area.y + area.height - 100, { steps: 100 });
      await page.mouse.up();
    },
  };
  report('In the large view', `${circles.length} circles`);
  for (const [name, gesture] of Object.entries(gestures)) {
    report(`Frame to frame while the ${name}`, ms(await frameGaps(page, () => gesture().then(() => graph.picture()))));
  }
}

async function measureSearch(graph: GraphPage, triples: Triple[]): Promise<void> {
  const { page } = graph;
  const [offered, opened]: [number[], number[]] = [[], []];
  const names = new Set(
    Array.from({ length: SEARCHES }, (_, n) => triples[Math.floor((n * triples.length) / SEARCHES)]!.source),
  );
  for (const name of names) {
    const holds = (selector: string): string =>
      `[...document.querySelectorAll('${selector}')].some((each) => each.textContent === ${JSON.stringify(name)})`;
    await page.keyboard.press('/');
    offered.push(
      await timeUntil(page, holds('.amg [role=option] .am-grow > :first-child'), () => page.keyboard.type(name)),
    );
    const option = graph.root.getByRole('listbox').getByText(name, { exact: true }).first();
    opened.push(await timeUntil(page, holds('.amg-pane:has(dl) h3'), () => option.click()));
    await graph.picture();
  }
  report('Last key of a name to its match', ms(offered));
  report('Click on the match to its details', ms(opened));
}

async function measureUse(graph: GraphPage, rig: AgentRig, triples: Triple[]): Promise<void> {
  const { page } = graph;
  const alone = await idleLoad(page);
  await measureScripts(graph, rig);
  await graph.toggleLargeView();
  await measureFrames(graph);
  await measureSearch(graph, triples);
  async function reportLoad(state: string): Promise<void> {
    const { frames } = await graph.picture();
    const load = await idleLoad(page);
    report(`CPU, ${state}`, `${percent(load)}, ${(await graph.framesDrawn()) - frames} frames drawn`);
  }
  report('CPU, the editor with the panel unopened', percent(alone));
  await reportLoad('settled');
  await graph.button('Tidy layout').click();
  await page.getByRole('tab', { name: 'Sharing' }).click();
  await reportLoad('hidden while the layout was moving');
}

runScript(async () => {
  const [path] = process.argv.slice(2);
  if (!path) throw new Error('Name a file of triples: npm run bench:panel -- <triples.tsv>');
  const triples = readTriples(path);
  const rig = await AgentRig.start();
  let browser: Browser | undefined;
  try {
    await rig.reset({ agent: { persistentMemoryEnabled: true } });
    await mergeTriples(rig, triples);
    browser = await launchBrowser();
    await measureOpening(browser, rig);
    await measureUse(await freshEditor(browser, rig), rig, triples);
  } finally {
    await Promise.all([browser?.close(), rig.dispose()]);
  }
});
