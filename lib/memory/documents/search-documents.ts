import { sql } from 'kysely';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Conversation } from '../memory-ref';
import { rerankKey, searchItems } from '../recall/item-index';
import type { Meaning, RerankCandidate } from '../vectors/meaning';
import { hasDocuments } from './any-documents';
import { type DocumentOwner, ownersReadBy, scopeOf } from './document-owner';
import type { FoundPassage } from './document-views';
import { type LivePassage, passageViewOf, readPassages } from './passage-rows';
import { headedText, passageVectors } from './passage-vectors';

export interface DocumentSearch {
  agentId: string;
  owners: DocumentOwner[];
  query: string;
  meaning?: Meaning;
  limit: number;
}

async function rank(storage: Storage, search: DocumentSearch): Promise<(LivePassage & { score: number })[]> {
  const { agentId, owners, query, meaning, limit } = search;
  if (!(await hasDocuments(storage, agentId))) return [];
  const scopeKeys = owners.map((owner) => scopeOf(agentId, owner));
  const hits = await searchItems(
    storage,
    { space: 'passages', kind: passageVectors, scopeKeys, query, meaning, count: limit },
    // The owner is tested again, since SQLite gives a deleted passage's id to the next.
    (ids) =>
      readPassages(
        storage.db,
        agentId,
        sql`${oneOf(storage, 'p.id', ids)} and ${oneOf(storage, 'd.scope', scopeKeys)}`,
      ),
  );
  return hits.filter(({ score }) => score > 0);
}

/** Best first. */
export async function searchDocuments(storage: Storage, search: DocumentSearch): Promise<FoundPassage[]> {
  return (await rank(storage, search)).map((hit) => ({ ...passageViewOf(hit), score: hit.score }));
}

export async function passagesToRerank(
  storage: Storage,
  { memory, audience, query, meaning }: Conversation & Pick<DocumentSearch, 'query' | 'meaning'>,
  limit: number,
): Promise<RerankCandidate[]> {
  const hits = await rank(storage, { agentId: memory.agentId, owners: ownersReadBy(audience), query, meaning, limit });
  return hits.map((hit) => ({ key: rerankKey(passageVectors, hit.id), text: headedText(hit) }));
}
