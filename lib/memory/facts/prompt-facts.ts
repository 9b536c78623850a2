import { sql } from 'kysely';
import { batchesOf } from '../../common/batches';
import { topKeys } from '../../common/collections';
import { LIMITS } from '../../common/limits';
import { asData } from '../../common/prompt-block';
import type { Storage } from '../../storage/storage';
import type { FactRow } from '../../storage/tables';
import { type Conversation, factsTable } from '../memory-ref';
import { scoreTexts } from '../recall/score-texts';
import { closestItems } from '../vectors/closest-items';
import { factOf, factScope, factVectors } from '../vectors/fact-vectors';
import { fuse } from '../vectors/fuse';
import type { Meaning } from '../vectors/meaning';
import { factOwner, ownedBy } from './fact-owner';
import type { Fact } from './fact-rules';
import { toFact, VISIBLE_FACT } from './facts';

/** Of each value, this much is read to choose by. */
const HEAD_CHARS = 500;
const READ_AT_ONCE = 50;
const CLOSEST = 30;
/** So few characters stay in any prompt, so their order is of no account. */
const ALWAYS_FIT_CHARS = 1_000;

export interface FactSearch extends Conversation {
  query: string;
  meaning?: Meaning;
}

export interface PromptFacts {
  /** One line for each fact: first those that bear on the message, then the most recently written. */
  lines: string[];
  omitted: number;
}

type FactHead = Pick<FactRow, 'key' | 'kind' | 'value'>;

function lineOf({ key, kind, value }: Fact): string {
  const text = value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value);
  return asData(`- ${key} (${kind}): ${text}`).trimEnd();
}

/** The facts that the model may see, the most recently written first. */
function readHeads({ db }: Storage, { memory, audience }: Conversation): Promise<FactHead[]> {
  return db
    .selectFrom(factsTable(memory))
    .select(['key', 'kind', sql<string>`substr(value, 1, ${sql.lit(HEAD_CHARS)})`.as('value')])
    .where(ownedBy(factOwner(memory, audience)))
    .where(VISIBLE_FACT)
    .orderBy('written', 'desc')
    .execute();
}

/** Reads the rest of the long values only as they are asked for. */
async function* wholeFacts(
  { db }: Storage,
  { memory, audience }: Conversation,
  heads: FactHead[],
): AsyncGenerator<Fact[]> {
  for (const batch of batchesOf(heads, READ_AT_ONCE)) {
    const cut = batch.filter(({ value }) => value.length >= HEAD_CHARS).map(({ key }) => key);
    const own = (): Promise<FactHead[]> =>
      db
        .selectFrom(factsTable(memory))
        .select(['key', 'kind', 'value'])
        .where(ownedBy(factOwner(memory, audience)))
        .where('key', 'in', cut)
        .execute();
    const whole = new Map((cut.length > 0 ? await own() : []).map((row) => [row.key, row]));
    yield batch.flatMap((head) => (cut.includes(head.key) ? (whole.get(head.key) ?? []) : head)).map(toFact);
  }
}

/** Those that bear on the query, best first. */
async function bearingOn(
  storage: Storage,
  { memory, audience, query, meaning }: FactSearch,
  heads: FactHead[],
): Promise<FactHead[]> {
  const byWords = await scoreTexts(
    new Map(heads.map((head) => [head, `${head.key} ${head.value}`])),
    query,
    storage.breathe,
  );
  const scopes = [factScope(memory, factOwner(memory, audience))];
  const closest = await closestItems(storage, factVectors, scopes, meaning, CLOSEST);
  const byKey = new Map([...closest].map(([item, closeness]) => [factOf(item).key, closeness]));
  const byMeaning = new Map(heads.filter(({ key }) => byKey.has(key)).map((head) => [head, byKey.get(head.key) ?? 0]));
  return topKeys(fuse(byWords, byMeaning), heads.length);
}

export async function searchFacts(storage: Storage, search: FactSearch, limit: number): Promise<Fact[]> {
  const best = (await bearingOn(storage, search, await readHeads(storage, search))).slice(0, limit);
  const facts: Fact[] = [];
  for await (const batch of wholeFacts(storage, search, best)) facts.push(...batch);
  return facts;
}

/** As many of the facts as fit. */
export async function readPromptFacts(storage: Storage, search: FactSearch): Promise<PromptFacts> {
  const heads = await readHeads(storage, search);
  const size = heads.reduce((sum, { key, value }) => sum + key.length + value.length, 0);
  const ordered =
    size <= ALWAYS_FIT_CHARS ? heads : [...new Set([...(await bearingOn(storage, search, heads)), ...heads])];
  const lines: string[] = [];
  let chars = 0;
  for await (const batch of wholeFacts(storage, search, ordered)) {
    for (const line of batch.map(lineOf)) {
      chars += line.length + 1;
      if (chars > LIMITS.factsInPromptChars && lines.length > 0) return { lines, omitted: heads.length - lines.length };
      lines.push(line);
    }
  }
  return { lines, omitted: 0 };
}
