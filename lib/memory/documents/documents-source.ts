import { keyTermsOf } from '../../common/words';
import type { Storage } from '../../storage/storage';
import { AGENT_WIDE } from '../audience';
import type { MemorySource, SourceQuery } from '../memory-source';
import { hasDocuments } from './any-documents';
import { citationOf } from './citations';
import { ownersReadBy } from './document-owner';
import type { FoundPassage } from './document-views';
import { documentsBlock } from './documents-block';
import { givenPassages } from './given-passages';
import { searchDocuments } from './search-documents';

const SHORT_PASSAGE_CHARS = 200;
const MAX_PASSAGES = 200;
/** Of the best score. What is below it would be named as a source and add nothing. */
const LEAST_SHARE = 0.3;
const FOLLOW_UP = { chars: 200, terms: 3, weight: 0.5, mark: /[?？؟]/ };

function relative(hits: FoundPassage[], weight: number): FoundPassage[] {
  return hits.map((hit) => ({ ...hit, score: (weight * hit.score) / (hits[0]?.score ?? 1) }));
}

/** "And how often?" names nothing to search for, but what was said before it does. */
function isFollowUp({ query, recentText }: SourceQuery): boolean {
  if (!recentText || query.length > FOLLOW_UP.chars || !FOLLOW_UP.mark.test(query)) return false;
  return keyTermsOf(query).length <= FOLLOW_UP.terms;
}

async function bearingOn(storage: Storage, asked: SourceQuery): Promise<FoundPassage[]> {
  const { memory, audience, query, meaning, budget, ownerName } = asked;
  const owners = ownerName === undefined ? ownersReadBy(audience) : [AGENT_WIDE];
  const limit = Math.min(MAX_PASSAGES, Math.ceil(budget / SHORT_PASSAGE_CHARS));
  const search = { agentId: memory.agentId, owners, limit };
  const hits = new Map(
    relative(await searchDocuments(storage, { ...search, query, meaning }), 1).map((h) => [h.id, h]),
  );
  if (isFollowUp(asked)) {
    const inContext = await searchDocuments(storage, { ...search, query: `${asked.recentText}\n${query}` });
    for (const hit of relative(inContext, FOLLOW_UP.weight))
      hits.set(hit.id, { ...hit, score: hit.score + (hits.get(hit.id)?.score ?? 0) });
  }
  return [...hits.values()].filter(({ score }) => score >= LEAST_SHARE).sort((a, b) => b.score - a.score);
}

export const documentsSource: MemorySource = {
  name: 'documents',
  label: 'passages from documents',
  priority: 25,
  followsMessage: true,
  given: givenPassages,
  async supply(storage, query) {
    if (query.budget <= 0 || !(await hasDocuments(storage, query.memory.agentId))) return null;
    const { text, passages } = documentsBlock(await bearingOn(storage, query), query.budget, query.ownerName);
    if (passages.length === 0) return null;
    return { text, supplied: { passages: passages.map(({ id }) => id) }, citations: passages.map(citationOf) };
  },
};
