import type { AgentRig } from '../../harness/agent-rig';
import { testMemory } from '../../harness/storage';
import { conversationIn } from '../../lib/memory/memory-ref';
import type { StorageConfig } from '../../lib/storage/engine';
import { StorageClient } from '../../lib/worker/storage-client';
import { messageAt, questionAbout, range } from '../speed/corpus';
import { timeEach } from '../speed/time-each';
import { medianTimes, type Subject } from '../speed/timing';

const USER_MESSAGES = 1_000;
/** Everyone's messages arrive in this many parts, so that one user's lie scattered among the others'. */
const ROUNDS = 10;

async function storeUsers(rig: AgentRig, users: number): Promise<StorageConfig> {
  await rig.reset({ memory: { scope: 'user' } });
  const part = USER_MESSAGES / ROUNDS;
  for (const round of range(ROUNDS)) {
    for (const user of range(users)) {
      const messages = range(part, user * USER_MESSAGES + round * part).map(messageAt);
      await rig.act('messages.add', messages, { userId: `user ${user}`, sessionId: `session ${user} ${round}` });
    }
  }
  return rig.storage;
}

function recalling(client: StorageClient): Subject {
  const request = {
    ...conversationIn(testMemory({ scope: 'user' }), { sessionId: 'new', userId: 'user 0' }),
    limit: 10,
  };
  return (indexes) =>
    timeEach(indexes, async (index) => {
      const found = await client.call('recall', { ...request, query: questionAbout(index % USER_MESSAGES) });
      if (found.length === 0) throw new Error('Recall found nothing.');
    });
}

/** Milliseconds of one user's median recall, alone and among `total` messages, and to forget that user. */
export async function timesAtScale(
  rig: AgentRig,
  total: number,
): Promise<Record<'alone' | 'amongOthers' | 'forget', number>> {
  const configs = [await storeUsers(rig, 1), await storeUsers(rig, total / USER_MESSAGES)];
  await rig.nodeRed.deploy([]);
  const [alone, amongOthers] = configs.map((config) => StorageClient.acquire(config)) as [StorageClient, StorageClient];
  try {
    const subjects = { alone: recalling(alone), amongOthers: recalling(amongOthers) };
    const times = await medianTimes(subjects, { warmUp: 100, rounds: 20, perRound: 25 });
    const started = performance.now();
    const subject = { userId: 'user 0', sessionId: null };
    await amongOthers.call('forget', { memory: testMemory({ scope: 'user' }), subject, exclusiveRelations: new Map() });
    await amongOthers.call('eraseTraces', {});
    return { ...times, forget: performance.now() - started };
  } finally {
    await Promise.all([alone.release(), amongOthers.release()]);
  }
}
