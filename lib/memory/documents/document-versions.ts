// A version is staged, filled in slices, and made live in one step. Until then, searches find the one before it.
import { sql } from 'kysely';
import { v7 as uuid } from 'uuid';
import { AgentError } from '../../common/agent-error';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { indexItems } from '../recall/item-index';
import { type Analysis, analyse } from '../recall/word-index';
import { noteNewDocument } from './any-documents';
import type { Passage } from './cut-passages';
import type { DocumentRow } from './document-tables';

/** Other users' turns wait for one slice at most. */
const SLICE = { chars: 8_000, passages: 100 };

export type Version = Pick<DocumentRow, 'id' | 'agent_id' | 'scope' | 'name'>;

export function liveVersion(db: Db, scope: string, name: string): Promise<DocumentRow | undefined> {
  return db
    .selectFrom('_am_documents')
    .selectAll()
    .where((eb) => eb.and({ scope, name }))
    .where('state', '=', sql.lit('live'))
    .executeTakeFirst();
}

/** Whoever changes a version's state or adds to it holds this. */
export function lockScope(storage: Storage, tx: Db, scope: string): Promise<void> {
  return storage.lock(tx, `documents:${scope}`);
}

export async function isInState(
  storage: Storage,
  tx: Db,
  { id, scope }: Pick<Version, 'id' | 'scope'>,
  state: DocumentRow['state'],
): Promise<boolean> {
  await lockScope(storage, tx, scope);
  const row = await tx.selectFrom('_am_documents').select('state').where('id', '=', id).executeTakeFirst();
  return row?.state === state;
}

async function checkStaged(storage: Storage, tx: Db, version: Version): Promise<void> {
  if (await isInState(storage, tx, version, 'staged')) return;
  throw new AgentError('interrupted', `"${version.name}" was deleted or forgotten while it was being added.`);
}

export async function stageVersion(
  storage: Storage,
  fields: Omit<DocumentRow, 'id' | 'state' | 'updated_at'>,
): Promise<DocumentRow> {
  const row = { ...fields, id: uuid(), state: 'staged' as const, updated_at: new Date().toISOString() };
  await storage.unsyncedTransaction((tx) => tx.insertInto('_am_documents').values(row).execute());
  noteNewDocument(storage);
  return row;
}

function* slicesOf<Item extends Passage>(passages: Iterable<Item>): Generator<Item[]> {
  let slice: Item[] = [];
  let chars = 0;
  for (const passage of passages) {
    chars += passage.text.length;
    if (slice.push(passage) < SLICE.passages && chars < SLICE.chars) continue;
    yield slice;
    [slice, chars] = [[], 0];
  }
  if (slice.length > 0) yield slice;
}

/** Stores and indexes the passages from place `first` on. Returns the place after the last. */
export async function appendPassages(
  storage: Storage,
  version: Version,
  passages: Iterable<Passage>,
  first: number,
  onSlice: (stored: number) => void = () => {},
): Promise<number> {
  // People ask for "the pump manual", so the name is searched too.
  const title = version.name.replace(/^.*[/\\]|\.\w{1,8}$/g, '');
  let next = first;
  for (const slice of slicesOf(passages)) {
    const analyses = slice.map(({ heading, text }) => analyse(`${title}\n${heading ?? ''}\n${text}`));
    const rows = slice.map(({ heading, page, text }, index) => {
      const { length, repeats } = analyses[index] as Analysis;
      return { document_id: version.id, place: next + index, heading, page, length, repeats, text };
    });
    await storage.breathe();
    await storage.unsyncedTransaction(async (tx) => {
      await checkStaged(storage, tx, version);
      const stored = await tx.insertInto('_am_passages').values(rows).returning(['id', 'place']).execute();
      const items = stored.map(({ id, place }) => ({ ...(analyses[place - next] as Analysis), id }));
      await indexItems(storage, tx, { space: 'passages', key: version.scope }, items);
    });
    onSlice((next += slice.length));
    await storage.textIndex.tidy(storage.breathe);
  }
  return next;
}

/** The version that it replaces is left for `sweepDropped`. */
export async function publishVersion(
  storage: Storage,
  tx: Db,
  version: Version,
  fields: Partial<DocumentRow>,
): Promise<void> {
  const { id, scope, name } = version;
  await checkStaged(storage, tx, version);
  const versions = tx.updateTable('_am_documents');
  await versions
    .set({ state: 'dropped' })
    .where((eb) => eb.and({ scope, name }))
    .where('state', '=', sql.lit('live'))
    .execute();
  await versions
    .set({ ...fields, state: 'live' })
    .where('id', '=', id)
    .execute();
}
