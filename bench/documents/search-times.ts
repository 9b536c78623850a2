import { freshStorageConfig, recycleStorage, testMemory } from '../../harness/storage';
import { AGENT_WIDE } from '../../lib/memory/audience';
import type { Meaning } from '../../lib/memory/vectors/meaning';
import { type ResultOf, StorageClient } from '../../lib/worker/storage-client';
import { messageAt, questionAbout, range } from '../speed/corpus';
import { timeEach } from '../speed/time-each';
import { median } from '../speed/timing';

const [PER_DOCUMENT, SENTENCES, DIMENSIONS, SEARCHES] = [1_000, 5, 384, 200];
const MODEL = 'random';
const memory = testMemory();
const { agentId } = memory;
const keeper = { agentId, exclusiveRelations: [] };

function randomVector(): Float32Array {
  const vector = Float32Array.from({ length: DIMENSIONS }, () => Math.random() - 0.5);
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

/** Passages of about 620 characters. */
async function storePassages(client: StorageClient, count: number): Promise<void> {
  for (let first = 0; first < count; first += PER_DOCUMENT) {
    const paragraphs = range(Math.min(PER_DOCUMENT, count - first), first).map((passage) =>
      range(SENTENCES, passage * SENTENCES)
        .map((index) => messageAt(index).text)
        .join(' '),
    );
    const described = { name: `manual ${first}`, url: null, hash: 'none', bytes: 0, addedBy: null, learning: null };
    const version = await client.call('beginDocument', { ...keeper, owner: AGENT_WIDE, ...described });
    const sections = paragraphs.map((text) => ({ heading: null, page: null, tableHeader: null, text }));
    const document = { type: 'text' as const, pages: null, warnings: [], sections };
    await client.call('finishDocument', { ...keeper, version, document, learning: null });
  }
}

async function storeVectors(client: StorageClient): Promise<void> {
  const passages = { memory, kind: 'passage', model: MODEL };
  let cursor: string | null = null;
  do {
    const page: ResultOf<'findUnembedded'> = await client.call('findUnembedded', { ...passages, cursor });
    const texts = await client.call('readEmbeddable', { ...passages, items: page.missing.map(({ item }) => item) });
    const items = page.missing.map((item) => ({ ...item, text: texts.get(item.item) ?? '', vector: randomVector() }));
    if (items.length > 0) await client.call('saveVectors', { ...passages, items });
    cursor = page.next;
  } while (cursor !== null);
}

/** As the main thread sees them, so with the hop to the storage thread. */
async function describeTimes(client: StorageClient, count: number, meaningOf: () => Meaning): Promise<string> {
  const searches = range(SEARCHES).map((index) => ({
    query: questionAbout((index * 7_919) % Math.max(1, count * SENTENCES)),
    meaning: meaningOf(),
  }));
  const [first = 0, ...times] = await timeEach(searches, async (search) => {
    const found = await client.call('searchDocuments', { agentId, owners: [AGENT_WIDE], limit: 5, ...search });
    if (found.length === 0 && count > 0) throw new Error('A search found nothing.');
  });
  const p95 = times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95)] ?? 0;
  return `median ${median(times).toFixed(1)} ms, p95 ${p95.toFixed(1)} ms, the first ${first.toFixed(0)} ms`;
}

export async function printSearchTimes(count: number): Promise<void> {
  const config = await freshStorageConfig();
  const client = StorageClient.acquire(config);
  try {
    console.log(`Search with no documents: ${await describeTimes(client, 0, () => ({}))}`);
    await storePassages(client, count);
    const over = `Search over ${count.toLocaleString('en-US')} passages`;
    console.log(`${over}, words (target 50): ${await describeTimes(client, count, () => ({}))}`);
    await storeVectors(client);
    const times = await describeTimes(client, count, () => ({ embedding: { model: MODEL, vector: randomVector() } }));
    console.log(`${over}, words and ${DIMENSIONS} dimensions (target 100): ${times}`);
  } finally {
    await client.release();
    recycleStorage(config);
  }
}
