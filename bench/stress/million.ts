import { createReadStream, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import type { ForgetCounts } from '../../lib/lifecycle/counts';
import { scratchFolder } from '../../harness/storage';
import { atMost, expectCount, milliseconds, type Row } from '../speed/bench';
import { markerOf, writeFirstFormat } from './first-format';
import { BYSTANDER, fullAgent, millisecondsOf, waitDuring } from './waiting';

const MESSAGES = 1_000_000;
const MESSAGES_OF_A_USER = 1_000;
const LONGEST_WAIT_MS = 1_000;
const WATCHED_MS = 10_000;

async function holds(file: string, text: string): Promise<boolean> {
  for (const path of [file, `${file}-wal`].filter((each) => existsSync(each)))
    for await (const bytes of createReadStream(path, { highWaterMark: 2 ** 22 })) if (bytes.includes(text)) return true;
  return false;
}

/** How many messages the background work after an upgrade has yet to look at, roughly. */
function notReindexed(file: string): number {
  const database = new Database(file, { readonly: true });
  const mark = database.prepare("select value from _am_meta where key = 'reindex-through'").pluck().get();
  database.close();
  return Number(mark ?? 0);
}

export const million: Row = {
  name: 'million',
  title: 'The upgrade of 1,000,000 messages from format 1, and then forgetting one of their users',
  async measure(bench) {
    const file = join(scratchFolder(), 'memory.sqlite');
    const users = Math.max(2, bench.scaled(MESSAGES / MESSAGES_OF_A_USER));
    writeFirstFormat(file, users * MESSAGES_OF_A_USER, users);
    const red = await bench.nodeRed();
    const nodes = fullAgent('bot', { agentId: 'agent' }).map((node) =>
      node.type === 'agent-storage' ? { ...node, file } : node,
    );
    const upgrade = await millisecondsOf(() => red.deploy(nodes).then(() => red.call('time', 'bot', [BYSTANDER])));
    const [left, started] = [notReindexed(file), performance.now()];
    const upgradeWait = await waitDuring(red, 'bot', async () => {
      while (notReindexed(file) > 0 && performance.now() - started < WATCHED_MS) await sleep(200);
    });
    const perSecond = ((left - notReindexed(file)) / (performance.now() - started)) * 1000;

    const found = await red.act<unknown[]>('bot', 'recall', { query: markerOf(1) }, { userId: 'user-1' });
    if (found.length === 0 || !(await holds(file, markerOf(1)))) throw new Error('The old messages were not found.');
    let forgetting = 0;
    const forgetWait = await waitDuring(red, 'bot', async () => {
      forgetting = await millisecondsOf(() => red.run('bot', 'forget', { userId: 'user-1' }));
    });
    expectCount('forgotten events', ((await red.call('lastPayload')) as ForgetCounts).events, MESSAGES_OF_A_USER);
    if (await holds(file, markerOf(1))) throw new Error('The forgotten text is still in the files.');
    return [
      { what: 'the file', figure: `${(statSync(file).size / 1e6).toFixed(0)} MB` },
      { what: 'upgrade: from the deploy to the first reply', figure: milliseconds(upgrade) },
      { what: 'upgrade: indexing anew, in the background', figure: `${perSecond.toFixed(0)} messages a second` },
      atMost("upgrade: another user's longest wait", upgradeWait, LONGEST_WAIT_MS, 'ms'),
      { what: 'forget, until the text has left the files', figure: milliseconds(forgetting) },
      atMost("forget: another user's longest wait", forgetWait, LONGEST_WAIT_MS, 'ms'),
    ];
  },
};
