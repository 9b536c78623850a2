// npm run bench:import [-- messages]
import { createWriteStream, openAsBlob, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { AgentRig } from '../harness/agent-rig';
import { ENGINE, scratchFolder } from '../harness/storage';
import { formatCount } from '../lib/common/limits';
import type { ImportResult } from '../lib/lifecycle/importers/import-report';
import { runScript } from '../scripts/run-script';
import { chatGptConversation } from '../test/support/import-files';
import { messageAt, questionAbout, range } from './speed/corpus';
import { median } from './speed/timing';

const HEAP_MB = 256;
const PER_CONVERSATION = 20;
/** Answers are longer than questions. */
const SENTENCES_PER_ANSWER = 3;
const PAUSE_MS = 100;

function* exportText(messages: number): Generator<string> {
  for (let first = 0; first < messages; first += PER_CONVERSATION) {
    const said = range(Math.min(PER_CONVERSATION, messages - first), first).map((index) => {
      const { role } = messageAt(index);
      const sentences = range(role === 'user' ? 1 : SENTENCES_PER_ANSWER).map(
        (n) => messageAt(index + n * messages).text,
      );
      return [role, sentences.join(' ')] as const;
    });
    yield (
      (first === 0 ? '[' : ', ') +
      JSON.stringify(chatGptConversation(`conversation-${first}`, said, 1_700_000_000 + first * 60))
    );
  }
  yield ']';
}

/** Another user's turns, one after the other, until `work` has ended. Returns the milliseconds of each. */
async function turnsDuring(rig: AgentRig, work: Promise<unknown>): Promise<number[]> {
  const ended = work.then(() => true);
  const times: number[] = [];
  do {
    const started = performance.now();
    await rig.say(questionAbout(times.length), { userId: 'talker' });
    times.push(performance.now() - started);
    rig.server.requests.length = 0;
  } while (!(await Promise.race([ended, setTimeout(PAUSE_MS, false)])));
  return times;
}

function describeTurns(times: number[]): string {
  return `${times.length} turns, median ${median(times).toFixed(0)} ms, longest ${Math.max(...times).toFixed(0)} ms`;
}

async function timeImport(rig: AgentRig, file: string, name: string, expected: number): Promise<void> {
  const url = `${rig.nodeRed.adminUrl}/agent-memory/agents/agent/import?userId=mover`;
  const init = {
    method: 'POST',
    headers: { 'content-type': 'application/octet-stream' },
    body: await openAsBlob(file),
  };
  const started = performance.now();
  const imported = fetch(url, init).then((response) => response.json() as Promise<ImportResult>);
  const times = await turnsDuring(rig, imported);
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  const result = await imported;
  if (result.events !== expected)
    throw new Error(`${name}: expected ${expected} new messages, got ${JSON.stringify(result)}`);
  console.log(`${name}: ${formatCount(result.events)} new messages in ${seconds} s. Meanwhile ${describeTurns(times)}`);
}

runScript(async () => {
  const messages = Number(process.argv[2] ?? 100_000);
  const file = join(scratchFolder(), 'conversations.json');
  await pipeline(exportText(messages), createWriteStream(file));
  const megabytes = (statSync(file).size / 1e6).toFixed(0);
  console.log(`${ENGINE}, a heap of ${HEAP_MB} MB, a generated ChatGPT export of ${megabytes} MB, a scripted model`);
  const rig = await AgentRig.start({ env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` } });
  try {
    await rig.reset({ memory: { scope: 'user' }, agent: { recallEnabled: true } });
    await rig.say('Hello', { userId: 'talker' });
    console.log(`Before: ${describeTurns(await turnsDuring(rig, setTimeout(3_000)))}`);
    await timeImport(rig, file, 'Import', messages);
    await timeImport(rig, file, 'Again', 0);
    const [found] = (await rig.act('recall', messageAt(0).text, { userId: 'mover' })) as { text: string }[];
    if (found?.text !== messageAt(0).text) throw new Error('Recall does not find the first imported message.');
    if (process.platform !== 'linux') return;
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${rig.nodeRed.pid}/status`, 'utf8'))?.[1];
    console.log(`Peak resident memory: ${(Number(peak) / 1024).toFixed(0)} MB`);
  } finally {
    await rig.dispose();
  }
});
