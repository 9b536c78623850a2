import { statSync } from 'node:fs';
import { sql } from 'kysely';
import type { AgentRig } from '../../harness/agent-rig';
import { testMemory } from '../../harness/storage';
import { formatCount } from '../../lib/common/limits';
import { conversationIn } from '../../lib/memory/memory-ref';
import { messageVectors } from '../../lib/memory/recall/message-vectors';
import { saveVectors } from '../../lib/memory/vectors/vector-store';
import type { StorageConfig } from '../../lib/storage/engine';
import { openStorage, type Storage } from '../../lib/storage/storage';
import { StorageClient } from '../../lib/worker/storage-client';
import { messageAt, questionAbout, range } from '../speed/corpus';
import { timeEach } from '../speed/time-each';
import { medianTimes, type Subject } from '../speed/timing';

const USER_MESSAGES = 10_000;
/** Everyone's messages arrive in this many parts, so that one user's lie scattered among the others'. */
const ROUNDS = 50;
const MEMORY = testMemory({ scope: 'user' });
const MODEL = 'random';

/** Only time and size are measured, so the vectors need no meaning. */
function randomVector(dimensions: number): Float32Array {
  return new Float32Array(dimensions).map(() => Math.random() - 0.5);
}

async function megabytesOf(storage: Storage, config: StorageConfig): Promise<string> {
  let bytes: number;
  if (config.engine === 'sqlite') {
    await sql`pragma wal_checkpoint(truncate)`.execute(storage.db);
    bytes = statSync(config.file).size;
  } else {
    const { rows } = await sql<{ size: number }>`select pg_database_size(current_database()) as size`.execute(
      storage.db,
    );
    bytes = rows[0]!.size;
  }
  return (bytes / 1e6).toFixed(1);
}

async function addVectors(storage: Storage, dimensions: number): Promise<void> {
  let cursor: string | null = null;
  do {
    const { items, next } = await messageVectors.list(storage, MEMORY, cursor);
    const texts = await messageVectors.read(
      storage,
      storage.db,
      MEMORY,
      items.map(({ item }) => item),
    );
    const embedded = items.map((item) => ({ ...item, text: texts.get(item.item)!, vector: randomVector(dimensions) }));
    await saveVectors(storage, { memory: MEMORY, kind: messageVectors, model: MODEL }, embedded);
    cursor = next;
  } while (cursor !== null);
}

async function storeUsers(rig: AgentRig, users: number, dimensions: number): Promise<StorageConfig> {
  await rig.reset({ memory: { scope: 'user' } });
  const part = USER_MESSAGES / ROUNDS;
  for (const round of range(ROUNDS)) {
    for (const user of range(users)) {
      const messages = range(part, user * USER_MESSAGES + round * part).map(messageAt);
      await rig.act('messages.add', messages, { userId: `user ${user}`, sessionId: `session ${user} ${round}` });
    }
  }
  await rig.nodeRed.deploy([]);
  const storage = await openStorage(rig.storage);
  const before = await megabytesOf(storage, rig.storage);
  await addVectors(storage, dimensions);
  const sizes = `${before} MB, and ${await megabytesOf(storage, rig.storage)} MB with vectors of ${dimensions} dimensions`;
  console.log(`${formatCount(users * USER_MESSAGES)} messages: ${sizes}`);
  await storage.close();
  return rig.storage;
}

function recalling(client: StorageClient, dimensions?: number): Subject {
  const request = { ...conversationIn(MEMORY, { sessionId: 'new', userId: 'user 0' }), limit: 10 };
  return (indexes) =>
    timeEach(indexes, async (index) => {
      const meaning = dimensions ? { embedding: { model: MODEL, vector: randomVector(dimensions) } } : undefined;
      const found = await client.call('recall', { ...request, meaning, query: questionAbout(index % USER_MESSAGES) });
      if (found.length === 0) throw new Error('Recall found nothing.');
    });
}

/** One user's median recall, alone and among `total` messages, and the time to forget that user. */
export async function printScale(rig: AgentRig, total: number, dimensions: number): Promise<void> {
  const users = Math.ceil(total / USER_MESSAGES);
  const configs = [await storeUsers(rig, 1, dimensions), await storeUsers(rig, users, dimensions)];
  const [alone, among] = configs.map((config) => StorageClient.acquire(config)) as [StorageClient, StorageClient];
  try {
    await recalling(among)([0]);
    const [firstMs = 0] = await recalling(among, dimensions)([0]);
    const subjects = {
      'words, alone': recalling(alone),
      'words, among the others': recalling(among),
      'with vectors, alone': recalling(alone, dimensions),
      'with vectors, among the others': recalling(among, dimensions),
    };
    const times = await medianTimes(subjects, { warmUp: 50, rounds: 10, perRound: 25 });
    console.log(`Median recall for a user with ${formatCount(USER_MESSAGES)} messages:`);
    for (const [name, ms] of Object.entries(times)) console.log(`  ${name}: ${ms.toFixed(2)} ms`);
    console.log(`  the first with vectors, which reads all of that user's: ${firstMs.toFixed(0)} ms`);
    const started = performance.now();
    const subject = { userId: 'user 0', sessionId: null };
    await among.call('forget', { memory: MEMORY, subject, exclusiveRelations: new Map() });
    await among.call('eraseTraces', {});
    console.log(`Forgetting that user: ${((performance.now() - started) / 1000).toFixed(1)} s`);
  } finally {
    await Promise.all([alone.release(), among.release()]);
  }
}
