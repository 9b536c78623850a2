import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { AgentRig } from '../../harness/agent-rig';
import { pdfOf } from '../../harness/document-files';
import type { AddedDocument } from '../../lib/memory/documents/document-views';
import { readDocument } from '../../lib/memory/documents/read/read-document';
import { messageAt, questionAbout, range } from '../speed/corpus';
import { median } from '../speed/timing';

const [PAGES, LINES, MEGABYTES] = [500, 50, 256];
const BETWEEN_TURNS_MS = 20;

/** Full pages of about 4,500 characters, each with a running header, a heading and a number. */
function madeUpManual(): Buffer {
  return pdfOf(
    range(PAGES).map((page) => [
      { text: 'Operating manual', y: 40 },
      { text: `Section ${page + 1}`, size: 14, y: 110 },
      ...range(LINES, page * LINES).map((line) => messageAt(line).text.slice(0, 90)),
      { text: String(page + 1), y: 800 },
    ]),
  );
}

async function upload({ nodeRed }: AgentRig, content: Buffer): Promise<AddedDocument> {
  const response = await fetch(`${nodeRed.adminUrl}/agent-memory/agents/agent/documents?name=manual.pdf`, {
    method: 'POST',
    headers: { 'content-type': 'application/pdf' },
    body: new Uint8Array(content),
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as AddedDocument;
}

/** The milliseconds of each whole turn, with a model that answers at once. */
async function turnsWhile(rig: AgentRig, goesOn: (turns: number) => boolean): Promise<number[]> {
  const times: number[] = [];
  for (; goesOn(times.length); await sleep(BETWEEN_TURNS_MS)) {
    const started = performance.now();
    await rig.say(questionAbout(times.length), { userId: `user ${times.length % 20}` });
    times.push(performance.now() - started);
    rig.server.requests.length = 0;
  }
  return times;
}

export async function printLargePdf(file: string | undefined): Promise<void> {
  const content = file ? readFileSync(file) : madeUpManual();
  // The parser's process has a cap of its own, so this shows that it needs no more than Node-RED is given.
  const { pages } = await readDocument({ name: 'manual.pdf', content }, { caps: { megabytes: MEGABYTES } });
  const rig = await AgentRig.start({ env: { NODE_OPTIONS: `--max-old-space-size=${MEGABYTES}` } });
  try {
    await rig.reset({ memory: { scope: 'user' } });
    const idle = await turnsWhile(rig, (turns) => turns < 40);
    const started = performance.now();
    let seconds = 0;
    const adding = upload(rig, content).finally(() => (seconds = (performance.now() - started) / 1000));
    const [{ passages }, turns] = await Promise.all([adding, turnsWhile(rig, () => seconds === 0)]);
    console.log(
      `A PDF of ${pages} pages and ${passages} passages, with a heap of ${MEGABYTES} MB: ${seconds.toFixed(1)} s (target 30)`,
    );
    console.log(
      `${turns.length} other turns meanwhile: median ${median(turns).toFixed(0)} ms, worst ${Math.max(...turns).toFixed(0)} ms ` +
        `(target 250); median ${median(idle).toFixed(0)} ms before`,
    );
  } finally {
    await rig.dispose();
  }
}
