import Database from 'better-sqlite3';
import { batchesOf } from '../../lib/common/batches';
import { topKeys } from '../../lib/common/collections';
import { embeddedTextOf } from '../../lib/memory/recall/message-vectors';
import type { RecalledMessage } from '../../lib/memory/recall/recall';
import type { Conversation } from './datasets';
import { type MeaningServers, type Rig, untilEmbedded } from './meaning-servers';

const EMBEDDED_AT_ONCE = 32;

/** Opens one user's conversation, and answers a question with the keys of the best messages. */
export type Search = (
  conversation: Conversation,
  userId: string,
) => Promise<(query: string, limit: number) => Promise<string[]>>;

export function userOf(index: number): string {
  return `user ${index}`;
}

/** Each conversation as one user's. Returns the dataset's key for each stored message's id. */
export async function storeAll(rig: Rig, conversations: Conversation[]): Promise<Map<string, string>> {
  const keys = new Map<string, string>();
  for (const [index, { messages }] of conversations.entries()) {
    const ids = (await rig.act('messages.add', messages, { userId: userOf(index) })) as string[];
    for (const [place, id] of ids.entries()) keys.set(id, messages[place]!.key);
  }
  return keys;
}

/** The `recall` action of the deployed agent. */
export function agentSearch(rig: Rig, keys: Map<string, string>): Search {
  return async (_conversation, userId) => {
    await untilEmbedded(rig, keys.size);
    return async (query, limit) => {
      const found = (await rig.act('recall', { query, limit }, { userId })) as RecalledMessage[];
      return found.map(({ id }) => keys.get(id)!);
    };
  };
}

/** SQLite's own BM25 with Porter stemming, over the speaker's name and the text. */
export const plainBm25: Search = async ({ messages }) => {
  const db = new Database(':memory:');
  db.exec('create virtual table messages using fts5(key unindexed, text, tokenize = porter)');
  const add = db.prepare('insert into messages values (?, ?)');
  for (const { key, name = '', text } of messages) add.run(key, `${name} ${text}`);
  const search = db.prepare('select key from messages where messages match ? order by rank limit ?').pluck();
  return async (query, limit) => {
    const words = (query.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => `"${word}"`);
    return search.all(words.join(' OR '), limit) as string[];
  };
};

/** Exact cosines and nothing else, over the same texts that the agent embeds. */
export function plainVectors(servers: MeaningServers): Search {
  const { 'query-prefix': queryPrefix = '', 'document-prefix': documentPrefix = '' } = servers.options;
  const dot = (a: number[], b: number[]): number => a.reduce((sum, value, at) => sum + value * b[at]!, 0);
  return async ({ messages }) => {
    const vectors: number[][] = [];
    for (const batch of batchesOf(messages, EMBEDDED_AT_ONCE)) {
      vectors.push(...(await servers.embed(batch.map((message) => documentPrefix + embeddedTextOf(message)))));
    }
    const lengths = vectors.map((vector) => Math.sqrt(dot(vector, vector)));
    return async (query, limit) => {
      const [asked = []] = await servers.embed([queryPrefix + query]);
      return topKeys(new Map(messages.map(({ key }, at) => [key, dot(asked, vectors[at]!) / lengths[at]!])), limit);
    };
  };
}

/** The share of each question's evidence among those returned, in percent, with its 95% interval. */
export async function shareFound(
  conversations: Conversation[],
  search: Search,
  limit: number,
): Promise<{ mean: number; interval: number }> {
  const shares: number[] = [];
  for (const [index, conversation] of conversations.entries()) {
    const ask = await search(conversation, userOf(index));
    for (const { text, evidence } of conversation.questions) {
      const [found, wanted] = [await ask(text, limit), [...new Set(evidence)]];
      shares.push((100 * wanted.filter((key) => found.includes(key)).length) / wanted.length);
    }
  }
  const meanOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const mean = meanOf(shares);
  const variance = meanOf(shares.map((share) => (share - mean) ** 2));
  return { mean, interval: 1.96 * Math.sqrt(variance / shares.length) };
}
