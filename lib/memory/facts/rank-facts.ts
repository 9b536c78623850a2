import { distinct, topKeys } from '../../common/collections';
import { sessionOfGroup } from '../../common/ids';
import { headOf } from '../../common/text';
import type { Storage } from '../../storage/storage';
import type { Conversation } from '../memory-ref';
import { scoreTexts } from '../recall/score-texts';
import { closestItems } from '../vectors/closest-items';
import { type FactKey, factScope, factVectors, itemOf } from '../vectors/fact-vectors';
import { fuse } from '../vectors/fuse';
import type { Meaning } from '../vectors/meaning';
import type { GroupFact } from './group-facts';

/** Of each value, this much is read to choose by. */
export const HEAD_CHARS = 500;
const CLOSEST = 30;

export interface FactSearch extends Conversation {
  query: string;
  meaning?: Meaning;
}

/** Those of the facts that bear on the query, best first. */
export async function rankFacts<Item>(
  storage: Storage,
  { memory, query, meaning }: FactSearch,
  facts: Item[],
  describe: (fact: Item) => FactKey & { text: string },
): Promise<Item[]> {
  const described = facts.map((fact) => ({ fact, key: describe(fact) }));
  const texts = new Map<Item, string>();
  for (const { fact, key } of described) texts.set(fact, key.text);
  const byWords = await scoreTexts(texts, query, storage.breathe);
  if (!meaning?.embedding) return topKeys(byWords, facts.length);
  const owners = new Map(described.map(({ key }) => [key.session_id, key])).values();
  const scopes = distinct([...owners].map((owner) => factScope(memory, owner)));
  const closest = await closestItems(storage, factVectors, scopes, meaning, CLOSEST);
  const near = described.map(({ fact, key }) => [fact, closest.get(itemOf(key)) ?? 0] as const);
  return topKeys(fuse(byWords, new Map(near.filter(([, closeness]) => closeness > 0))), facts.length);
}

export function rankGroupFacts<Item extends GroupFact>(
  storage: Storage,
  search: FactSearch,
  facts: Item[],
): Promise<Item[]> {
  return rankFacts(storage, search, facts, ({ groupId, userId, userName, key, value }) => ({
    agent_id: search.memory.agentId,
    scope: 'session',
    session_id: sessionOfGroup(groupId),
    user_id: userId ?? '',
    key,
    text: `${userName ?? ''} ${key} ${headOf(JSON.stringify(value), HEAD_CHARS)}`,
  }));
}
