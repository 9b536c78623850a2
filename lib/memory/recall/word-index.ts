import { termsOf } from '../../common/words';
import { piecesOf } from '../../common/words/pieces';
import type { Storage } from '../../storage/storage';
import { type Matches, termWeight } from './bm25';
import { tokenOf, wholeKeyOf } from './index-keys';
import type { QueryTerms } from './query-terms';

/** A term in more items than this says little, so only its newest are read. */
const MAX_MATCHES_PER_TERM = 1_000;

/** A row of `_am_scopes`: a set of items of one kind, with their count and their terms in all. */
export interface IndexScope {
  id: number;
  messages: number;
  length: number;
}

export interface Analysis {
  /** Distinct terms and pieces. */
  terms: string[];
  /** These two are kept with the item, for ranking. */
  length: number;
  repeats: string;
}

/** For a text of a few thousand characters. */
export function analyse(text: string): Analysis {
  const terms = termsOf(text);
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const repeats = [...counts].map(([term, count]) => (count > 1 ? ` ${term}:${count}` : '')).join('');
  return { terms: [...counts.keys(), ...piecesOf(text)], length: terms.length, repeats };
}

/** What `textIndex.add` takes, for an item that is found in each of these scopes. */
export function entryOf(key: number, scopeIds: (number | null)[], terms: string[]): { key: number; tokens: string[] } {
  return { key, tokens: scopeIds.flatMap((id) => (id === null ? [] : terms.map((term) => tokenOf(id, term)))) };
}

/** For each term, the keys of the newest items that have it in each scope. */
export async function findKeys(
  storage: Storage,
  scopes: Pick<IndexScope, 'id'>[],
  terms: string[],
  limit: number,
): Promise<number[][]> {
  if (terms.length === 0) return [];
  const tokens = terms.flatMap((term) => scopes.map(({ id }) => tokenOf(id, term)));
  const found = await storage.textIndex.find(tokens, limit);
  return terms.map((_, index) => {
    const keys = ([] as number[]).concat(...found.slice(index * scopes.length, (index + 1) * scopes.length));
    // No item is in two of the scopes that are searched together, but a long one has a key for each part.
    return keys.every((key) => wholeKeyOf(key) === key) ? keys : [...new Set(keys.map(wholeKeyOf))];
  });
}

/** Searches the scopes as if they were one. */
export async function findMatches(storage: Storage, scopes: IndexScope[], query: QueryTerms): Promise<Matches> {
  const found = await findKeys(storage, scopes, [...query.keys()], MAX_MATCHES_PER_TERM);
  const sumOf = (name: 'messages' | 'length'): number => scopes.reduce((sum, scope) => sum + scope[name], 0);
  const items = sumOf('messages');
  return {
    terms: [...query].map(([term, share], index) => {
      const keys = found[index] ?? [];
      const withTerm = keys.length < MAX_MATCHES_PER_TERM ? keys.length : Math.max(keys.length, items / 10);
      return { term, keys, weight: share * termWeight(items, withTerm) };
    }),
    averageLength: Math.max(1, sumOf('length') / items),
  };
}
