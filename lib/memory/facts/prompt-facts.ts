import { sql } from 'kysely';
import { batchesOf } from '../../common/batches';
import { LIMITS } from '../../common/limits';
import { asData } from '../../common/prompt-block';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import type { FactRow } from '../../storage/tables';
import { type Conversation, factsTable } from '../memory-ref';
import { type FactOwner, factOwner, ownedBy } from './fact-owner';
import type { Fact } from './fact-rules';
import { toFact, VISIBLE_FACT } from './facts';
import { type FactSearch, HEAD_CHARS, rankFacts } from './rank-facts';

const READ_AT_ONCE = 50;
/** So few characters stay in any prompt, so their order is of no account. */
const ALWAYS_FIT_CHARS = 1_000;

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

const selectHeads = prepared((db, owner: FactOwner, table: 'facts') =>
  db
    .selectFrom(table)
    .select(['key', 'kind', sql<string>`substr(value, 1, ${sql.lit(HEAD_CHARS)})`.as('value')])
    .where(ownedBy(owner))
    .where(VISIBLE_FACT)
    .orderBy('written', 'desc'),
);

/** The facts that the model may see, the most recently written first. */
async function readHeads({ db }: Storage, { memory, audience }: Conversation): Promise<FactHead[]> {
  return (await selectHeads(db, factOwner(memory, audience), factsTable(memory))).rows;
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

function bearingOn(storage: Storage, search: FactSearch, heads: FactHead[]): Promise<FactHead[]> {
  const owner = factOwner(search.memory, search.audience);
  return rankFacts(storage, search, heads, ({ key, value }) => ({ ...owner, key, text: `${key} ${value}` }));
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
