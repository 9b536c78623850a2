// A child process: a Mastra agent that is given the last 20 messages of a thread on libSQL.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { batchesOf } from '../../../lib/common/batches';
import { messageAt, range } from '../corpus';
import { timeEach } from '../time-each';
import { requirePeer, serve } from './serve';

interface Memory {
  createThread(thread: { threadId: string; resourceId: string }): Promise<unknown>;
  saveMessages(batch: { messages: object[] }): Promise<unknown>;
}

interface Agent {
  generate(text: string, options: { memory: { thread: string; resource: string } }): Promise<{ text: string }>;
}

const { Agent } = requirePeer<{ Agent: new (config: object) => Agent }>('@mastra/core/agent');
const { Memory } = requirePeer<{ Memory: new (config: object) => Memory }>('@mastra/memory');
const { LibSQLStore } = requirePeer<{ LibSQLStore: new (config: object) => object }>('@mastra/libsql');

const IDS = { threadId: 'session', resourceId: 'user' };
let agent: Agent;

function storedMessage(index: number, createdAt: Date): object {
  const { role, text } = messageAt(index);
  return { id: randomUUID(), ...IDS, role, createdAt, content: { format: 2, parts: [{ type: 'text', text }] } };
}

serve({
  async prepare({ baseUrl, folder, stored }) {
    const storage = new LibSQLStore({ id: 'bench', url: `file:${join(folder, 'mastra.db')}` });
    const memory = new Memory({ storage, options: { lastMessages: 20, semanticRecall: false, generateTitle: false } });
    await memory.createThread(IDS);
    const now = Date.now();
    const messages = range(stored).map((index) => storedMessage(index, new Date(now - (stored - index) * 1000)));
    for (const batch of batchesOf(messages, 500)) await memory.saveMessages({ messages: batch });
    const model = { providerId: 'bench', modelId: 'scripted', url: baseUrl, apiKey: 'none' };
    agent = new Agent({ id: 'bench', name: 'bench', instructions: 'Answer briefly.', model, memory });
  },

  time: (texts) =>
    timeEach(texts, async (text) => {
      const reply = await agent.generate(text, { memory: { thread: IDS.threadId, resource: IDS.resourceId } });
      if (!reply.text) throw new Error('Mastra gave no reply.');
    }),
});
