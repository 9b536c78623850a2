import Database from 'better-sqlite3';
import type { RecalledMessage } from '../../lib/memory/recall/recall';
import type { AgentRig } from '../../harness/agent-rig';
import type { Conversation } from './datasets';

const RETURNED = 10;

/** Takes in a conversation, and answers a question with the keys of ten messages. */
export type Retriever = (conversation: Conversation, userId: string) => Promise<(query: string) => Promise<string[]>>;

/** The `messages.add` and `recall` actions of a deployed agent. */
export function agentRetriever(rig: AgentRig): Retriever {
  return async ({ messages }, userId) => {
    const ids = (await rig.act('messages.add', messages, { userId })) as string[];
    const keys = new Map(ids.map((id, index) => [id, messages[index]!.key]));
    return async (query) => {
      const found = (await rig.act('recall', { query, limit: RETURNED }, { userId })) as RecalledMessage[];
      return found.map(({ id }) => keys.get(id)!);
    };
  };
}

/** SQLite's own BM25 with Porter stemming, over the speaker's name and the text. */
export const plainBm25: Retriever = async ({ messages }) => {
  const db = new Database(':memory:');
  db.exec('create virtual table messages using fts5(key unindexed, text, tokenize = porter)');
  const add = db.prepare('insert into messages values (?, ?)');
  for (const { key, name = '', text } of messages) add.run(key, `${name} ${text}`);
  const search = db.prepare('select key from messages where messages match ? order by rank limit ?').pluck();
  return async (query) => {
    const words = (query.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => `"${word}"`);
    return search.all(words.join(' OR '), RETURNED) as string[];
  };
};

/** The share of each question's evidence among the ten returned, in percent, with its 95% interval. */
export async function recallAtTen(
  conversations: Conversation[],
  retriever: Retriever,
): Promise<{ mean: number; interval: number; questions: number }> {
  const shares: number[] = [];
  for (const [index, conversation] of conversations.entries()) {
    const search = await retriever(conversation, `user ${index}`);
    for (const { text, evidence } of conversation.questions) {
      const [found, wanted] = [await search(text), [...new Set(evidence)]];
      shares.push((100 * wanted.filter((key) => found.includes(key)).length) / wanted.length);
    }
  }
  const meanOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const mean = meanOf(shares);
  const variance = meanOf(shares.map((share) => (share - mean) ** 2));
  return { mean, interval: 1.96 * Math.sqrt(variance / shares.length), questions: shares.length };
}
