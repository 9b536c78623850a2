// npm run pictures: the README's pictures, taken in Node-RED 5, which has a dark theme.
import { join } from 'node:path';
import { AgentRig } from '../../harness/agent-rig';
import { launchBrowser, openEditor, switchTheme } from '../../harness/browser';
import { GraphPage } from '../../harness/graph-page';
import { PACKAGE_ROOT } from '../../harness/node-red';
import { prepareNodeRed5 } from '../../harness/node-red-5';
import { runScript } from '../run-script';
import { FACTORY, HISTORY, REPORT } from './factory';

const FILES = { light: 'docs/images/graph.png', dark: 'docs/images/graph-dark.png' };
const SCREEN = { viewport: { width: 1200, height: 760 }, deviceScaleFactor: 1.5 };

async function fillMemory(rig: AgentRig): Promise<void> {
  await rig.reset({ agent: { name: 'Plant assistant', persistentMemoryEnabled: true } });
  rig.server.script(({ schemaName }) => (schemaName ? { json: REPORT.extraction } : 'Noted.'));
  await rig.act('graph.merge', FACTORY);
  await rig.act('graph.merge', HISTORY);
  await rig.say(REPORT.message);
  await rig.act('flush');
}

async function takePictures(graph: GraphPage): Promise<void> {
  const { page } = graph;
  await graph.open('agent');
  await graph.toggleLargeView();
  await graph.find('Feed pump');
  await graph.button('Tidy layout').click();
  await page.mouse.move(0, 0);
  for (const theme of ['light', 'dark'] as const) {
    await switchTheme(page, theme);
    await graph.picture();
    await page.locator('.am-panel').screenshot({ path: join(PACKAGE_ROOT, FILES[theme]) });
    console.log(FILES[theme]);
  }
}

runScript(async () => {
  const rig = await AgentRig.start({ runtime: await prepareNodeRed5() });
  try {
    await fillMemory(rig);
    const browser = await launchBrowser();
    await openEditor(browser, rig.nodeRed.adminUrl, SCREEN)
      .then(GraphPage.watching)
      .then(takePictures)
      .finally(() => browser.close());
  } finally {
    await rig.dispose();
  }
});
