import type { JsonObject } from '../../common/json';
import { cutWithMarker, toText } from '../../common/text';
import { searchNotes } from '../../graph/select/find-notes';
import type { Storage } from '../../storage/storage';
import { readsGroups } from '../audience';
import { passagesToRerank } from '../documents/search-documents';
import { ownerLabel } from '../facts/fact-owner-label';
import type { Fact } from '../facts/fact-rules';
import { readGroupFacts } from '../facts/group-facts';
import { searchFacts } from '../facts/prompt-facts';
import { rankGroupFacts } from '../facts/rank-facts';
import type { SourceName } from '../memory-block';
import type { Conversation } from '../memory-ref';
import type { RerankCandidate } from '../vectors/meaning';
import type { MessageSearch } from './find-messages';
import { messagesToRerank, recall } from './recall';
import { speakerOf } from './speaker-of';

const RESULTS = { messages: 20, others: 5 };
const FACT_CHARS = 700;
const GROUP_FACTS_READ = 5_000;
const RERANKED = { messages: 20, passages: 10 };

export interface MemorySearch extends Conversation, MessageSearch {
  /** The kinds of memory to search. */
  sources: SourceName[];
}

type Finder = (storage: Storage, search: MemorySearch & { budget: number }) => Promise<JsonObject[]>;

function shown({ key, value }: Fact): JsonObject {
  return { fact: key, value: cutWithMarker(toText('The fact', value), FACT_CHARS) };
}

const FINDERS: Partial<Record<SourceName, Finder>> = {
  async recall(storage, search) {
    const messages = await recall(storage, { ...search, limit: RESULTS.messages, withPartners: true });
    return messages.map((message) => ({
      time: message.time,
      speaker: message.groupId ? speakerOf(message, search.audience) : (message.name ?? message.role),
      text: message.text,
    }));
  },

  facts: async (storage, search) => (await searchFacts(storage, search, RESULTS.others)).map(shown),

  async graph(storage, search) {
    const notes = await searchNotes(storage, search, RESULTS.others);
    return notes.map(({ text, time, teller }) => ({
      note: text,
      time,
      ...(teller !== undefined && { toldBy: teller }),
    }));
  },

  async groupFacts(storage, search) {
    const { memory, audience } = search;
    if (!readsGroups(audience)) return [];
    const all = await readGroupFacts(storage.db, memory, audience, { limit: GROUP_FACTS_READ });
    const best = (await rankGroupFacts(storage, search, all)).slice(0, RESULTS.others);
    return best.map((fact) => ({ ...shown(fact), whose: ownerLabel(fact, audience) }));
  },
};

/** What the sources have on the query, as a model is given it. */
export const searchMemory: Finder = async (storage, search) => {
  const found: JsonObject[] = [];
  for (const [source, find] of Object.entries(FINDERS)) {
    if (search.sources.includes(source as SourceName)) found.push(...(await find(storage, search)));
  }
  return found;
};

/** The best of what the sources have, for a reranker to read. */
export async function rerankCandidates(storage: Storage, search: MemorySearch): Promise<RerankCandidate[]> {
  const { sources } = search;
  return [
    ...(sources.includes('recall') ? await messagesToRerank(storage, { ...search, limit: RERANKED.messages }) : []),
    ...(sources.includes('documents') ? await passagesToRerank(storage, search, RERANKED.passages) : []),
  ];
}
