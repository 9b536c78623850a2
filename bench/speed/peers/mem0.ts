// A child process: mem0's search() on its default store, a SQLite file of vectors.
import { join } from 'node:path';
import { messageAt, range } from '../corpus';
import { timeEach } from '../time-each';
import { DIMENSIONS } from './embeddings';
import { requirePeer, serve } from './serve';

interface Memory {
  add(messages: { role: string; content: string }[], options: { userId: string; infer: false }): Promise<unknown>;
  search(query: string, options: { filters: { user_id: string }; topK: number }): Promise<{ results: unknown[] }>;
}

const { Memory } = requirePeer<{ Memory: new (config: object) => Memory }>('mem0ai/oss');

const USER = 'user';
let memory: Memory;

serve({
  async prepare({ baseUrl, folder, stored }) {
    const server = { provider: 'openai', config: { baseURL: baseUrl, apiKey: 'none' } };
    memory = new Memory({
      embedder: server,
      llm: server,
      vectorStore: { provider: 'memory', config: { dimension: DIMENSIONS, dbPath: join(folder, 'vectors.db') } },
      disableHistory: true,
    });
    const messages = range(stored).map((index) => ({ role: 'user', content: messageAt(index).text }));
    await memory.add(messages, { userId: USER, infer: false });
  },

  time: (queries) =>
    timeEach(queries, async (query) => {
      const { results } = await memory.search(query, { filters: { user_id: USER }, topK: 10 });
      if (results.length === 0) throw new Error(`mem0 found nothing for "${query}".`);
    }),
});
