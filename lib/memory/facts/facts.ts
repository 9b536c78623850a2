import { sql } from 'kysely';
import { AgentError } from '../../common/agent-error';
import { batchesOf, mapInBatches } from '../../common/batches';
import { groupBy } from '../../common/collections';
import type { Json } from '../../common/json';
import { formatCount, LIMITS } from '../../common/limits';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import type { Db, FactRow } from '../../storage/tables';
import { type Audience, checkSpeaker } from '../audience';
import { type Conversation, factsTable, type MemoryRef } from '../memory-ref';
import { type FactOwner, factOwner, ownedBy, summaryOwner } from './fact-owner';
import { checkFact, type Fact, type FactInput, FACTS_CHECKED_AT_ONCE, SUMMARY_KEY, USAGE_KEY } from './fact-rules';

export const VISIBLE_FACT = sql<boolean>`substr(key, 1, 2) <> '__'`;

const FACTS_PER_STATEMENT = 200;

let lastWritten = 0;

function nextWritten(): number {
  lastWritten = Math.max(lastWritten + 1, Date.now() * 1000);
  return lastWritten;
}

export function toFact({ key, kind, value }: Pick<FactRow, 'key' | 'kind' | 'value'>): Fact {
  return { key, kind, value: JSON.parse(value) as Json };
}

/** Serialises read-then-write changes to one owner's facts. */
export function lockFacts(storage: Storage, tx: Db, memory: MemoryRef, owner: FactOwner): Promise<void> {
  return storage.lock(tx, JSON.stringify(['facts', memory.factsStore, owner]));
}

const selectFact = prepared((db, { owner, key }: { owner: FactOwner; key: string }, table: 'facts') =>
  db.selectFrom(table).select(['key', 'kind', 'value']).where(ownedBy(owner)).where('key', '=', key),
);

const upsertFacts = prepared((db, rows: FactRow[], table: 'facts') =>
  db
    .insertInto(table)
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(['agent_id', 'scope', 'session_id', 'user_id', 'key']).doUpdateSet({
        kind: sql`excluded.kind`,
        value: sql`excluded.value`,
        updated_at: sql`excluded.updated_at`,
        written: sql`excluded.written`,
        written_by: sql`excluded.written_by`,
      }),
    ),
);

export async function readFact(db: Db, memory: MemoryRef, owner: FactOwner, key: string): Promise<Fact | null> {
  const [row] = (await selectFact(db, { owner, key }, factsTable(memory))).rows;
  return row ? toFact(row) : null;
}

/** Stores facts that are already checked and whose keys differ. */
export async function putFacts(
  tx: Db,
  memory: MemoryRef,
  owner: FactOwner,
  facts: Fact[],
  writtenBy: string | null,
): Promise<void> {
  const updated_at = new Date().toISOString();
  for (const batch of batchesOf(facts, FACTS_PER_STATEMENT)) {
    const rows = batch.map(({ key, kind, value }) => ({
      ...owner,
      key,
      kind,
      value: JSON.stringify(value),
      updated_at,
      written: nextWritten(),
      written_by: writtenBy,
    }));
    await upsertFacts(tx, rows, factsTable(memory));
  }
}

function tooManyFacts(): AgentError {
  const limit = formatCount(LIMITS.factsInScope);
  return new AgentError('limit-exceeded', `One session or user can have at most ${limit} facts. Delete some first.`);
}

export interface OwnedFact {
  fact: Fact;
  owner: FactOwner;
}

/** The facts as they would be stored. Call it before the transaction, since looking for secrets takes long. */
export async function checkFacts({ memory, audience }: Conversation, inputs: FactInput[]): Promise<OwnedFact[]> {
  const owned = await mapInBatches(inputs, FACTS_CHECKED_AT_ONCE, (input) => ({
    fact: checkFact(input, memory.redactSecrets),
    owner: ownerOfKey(memory, audience, input.key, input.forGroup),
  }));
  if (inputs.some(({ forGroup }) => !forGroup)) checkSpeaker(audience);
  return owned;
}

/** Stores all of the facts or none. Of two with one key, the later wins. */
export async function setFacts(
  storage: Storage,
  tx: Db,
  { memory, audience }: Conversation,
  owned: OwnedFact[],
): Promise<Fact[]> {
  // Always the same lock first, whichever owners follow.
  await lockFacts(storage, tx, memory, factOwner(memory, audience));
  for (const ofOwner of groupBy(owned, ({ owner }) => JSON.stringify(owner)).values()) {
    const [{ owner }] = ofOwner as [OwnedFact];
    const distinct = [...new Map(ofOwner.map(({ fact }) => [fact.key, fact])).values()];
    if (distinct.length > LIMITS.factsInScope) throw tooManyFacts();
    await putFacts(tx, memory, owner, distinct, audience.caller.userId);
    const { count } = await tx
      .selectFrom(factsTable(memory))
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .where(ownedBy(owner))
      .where('key', 'not in', [SUMMARY_KEY, USAGE_KEY])
      .executeTakeFirstOrThrow();
    if (count > LIMITS.factsInScope) throw tooManyFacts();
  }
  return owned.map(({ fact }) => fact);
}

function ownerOfKey(memory: MemoryRef, audience: Audience, key: string, forGroup = false): FactOwner {
  if (forGroup && audience.groupId === null) {
    throw new AgentError('invalid-input', '"forGroup" is for a message from a group, and this one has no groupId.');
  }
  return key === SUMMARY_KEY ? summaryOwner(memory, audience) : factOwner(memory, audience, forGroup);
}

export function getFact(
  db: Db,
  memory: MemoryRef,
  audience: Audience,
  key: string,
  forGroup = false,
): Promise<Fact | null> {
  return readFact(db, memory, ownerOfKey(memory, audience, key, forGroup), key);
}

export async function deleteFact(
  db: Db,
  memory: MemoryRef,
  audience: Audience,
  key: string,
  forGroup = false,
): Promise<boolean> {
  if (!forGroup) checkSpeaker(audience);
  const { numDeletedRows } = await db
    .deleteFrom(factsTable(memory))
    .where(ownedBy(ownerOfKey(memory, audience, key, forGroup)))
    .where('key', '=', key)
    .executeTakeFirst();
  return numDeletedRows > 0;
}

/** A page of the caller's facts, by key. With `hidden`, also the `__` keys. */
export async function listFacts(
  { db }: Storage,
  { memory, audience, hidden, after }: Conversation & { hidden: boolean; after?: string },
): Promise<{ facts: Fact[]; next?: string }> {
  const rows = await db
    .selectFrom(factsTable(memory))
    .select(['key', 'kind', 'value'])
    .where(ownedBy(factOwner(memory, audience)))
    .where('key', '>', after ?? '')
    .$if(!hidden, (select) => select.where(VISIBLE_FACT))
    .orderBy('key')
    .limit(FACTS_PER_STATEMENT)
    .execute();
  return { facts: rows.map(toFact), next: rows[FACTS_PER_STATEMENT - 1]?.key };
}
