import { sql } from 'kysely';
import { compareText, groupBy } from '../../common/collections';
import type { JsonObject } from '../../common/json';
import type { ClaimRow } from '../../storage/graph-tables';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { entityFrom, nameFrom, relationshipFrom } from '../model/claim-rules';
import type { CoveredLayer } from './covered-layers';
import { noteFrom } from '../model/notes';
import { periodOf } from '../model/validity';
import { type Claim, layerIdOf, type Note, originOf, typeOf, valuesOf } from '../model/records';
import { toClaim, toRelationship } from './rows';
import type { GraphRef } from '../model/types';

const PAGE = 300;
const CLAIMS_AT_ONCE = 2_000;

/** `claims` is what an import reads. What follows from them is there for people and other programs. */
interface Exported extends GraphRef {
  id: string;
  type: string;
  properties: JsonObject;
  claims: Omit<Claim, 'subjectId'>[];
}

export interface ExportedEntity extends Exported {
  name: string;
  qualifier?: string;
  speakerId: string | null;
  aliases: string[];
}

export interface ExportedRelationship extends Exported {
  sourceId: string;
  source: string;
  targetId: string;
  target: string;
  key?: string;
  validFrom: string;
  validTo: string | null;
  wrong?: true;
}

export type ExportedNote = Omit<Exported, 'type' | 'properties'> &
  Pick<Note, 'kind' | 'text' | 'time' | 'about' | 'ended'>;

export interface LayerPage<Item> {
  records: Item[];
  /** Null after the last page. */
  next: string | null;
}

type PageRequest = CoveredLayer & { after: string };

/** The first of the subjects, up to the one whose claims fill a page. */
async function onePageOf(storage: Storage, ids: string[]): Promise<string[]> {
  const rows = await storage.db
    .selectFrom('_am_claims')
    .select(['subject_id', (eb) => eb.fn.countAll<number>().as('count')])
    .where(oneOf(storage, 'subject_id', ids))
    .groupBy('subject_id')
    .execute();
  const counts = new Map(rows.map((row) => [row.subject_id, row.count]));
  let total = 0;
  const last = ids.findIndex((id) => (total += counts.get(id) ?? 0) >= CLAIMS_AT_ONCE);
  return last < 0 ? ids : ids.slice(0, last + 1);
}

/** In steps, since every turn that speaks of a subject adds to its claims. */
async function* claimsOf(storage: Storage, subjectId: string): AsyncGenerator<ClaimRow[]> {
  for (let after = ['', '', '']; ; await storage.breathe()) {
    const rows = await storage.db
      .selectFrom('_am_claims')
      .selectAll()
      .where('subject_id', '=', subjectId)
      .where(sql<boolean>`(origin, aspect, slot) > (${sql.join(after)})`)
      .orderBy(sql`origin, aspect, slot`)
      .limit(CLAIMS_AT_ONCE)
      .execute();
    yield rows;
    const last = rows[CLAIMS_AT_ONCE - 1];
    if (!last) return;
    after = [last.origin, last.aspect, last.slot];
  }
}

/** A page of subjects that the sources vouch for, each with what they said of it. */
async function claimPage(
  storage: Storage,
  table: '_am_entities' | '_am_relationships' | '_am_notes',
  { graph, sources, after }: PageRequest,
): Promise<{ claims: Map<string, Claim[]>; next: string | null }> {
  const { db } = storage;
  const subjects = db.selectFrom(table).select('id').where('layer', '=', layerIdOf(graph));
  const found = (await subjects.where('id', '>', after).orderBy('id').limit(PAGE).execute()).map(({ id }) => id);
  const ids = await onePageOf(storage, found);
  const last = ids.at(-1);
  if (last === undefined) return { claims: new Map(), next: null };
  const wanted = (rows: ClaimRow[]): Claim[] =>
    rows
      .filter((row) => Object.entries(sources ?? {}).every(([column, id]) => row[column as 'user_id'] === id))
      .map(toClaim);
  const others = oneOf(storage, 'subject_id', ids.slice(0, -1));
  const claims = wanted(await db.selectFrom('_am_claims').selectAll().where(others).execute());
  // Only the last can have more than a page holds.
  for await (const rows of claimsOf(storage, last)) claims.push(...wanted(rows));
  const bySubject = [...groupBy(claims, ({ subjectId }) => subjectId)].sort(([a], [b]) => compareText(a, b));
  const vouched = bySubject.filter(([, own]) => own.some(({ aspect }) => aspect === 'existence' || aspect === 'note'));
  const ordered = vouched.map(([id, own]) => [id, own.sort(byTimeAndKey)] as const);
  await storage.breathe();
  return { claims: new Map(ordered), next: found.length === PAGE || ids.length < found.length ? last : null };
}

function byTimeAndKey(a: Claim, b: Claim): number {
  const keyOf = ({ source, aspect, name }: Claim): string => `${originOf(source)} ${aspect} ${name}`;
  return compareText(a.source.time, b.source.time) || compareText(keyOf(a), keyOf(b));
}

function withoutSubject(claims: Claim[]): Exported['claims'] {
  return claims.map(({ aspect, name, value, source }) => ({ aspect, name, value, source }));
}

export async function exportEntities(storage: Storage, request: PageRequest): Promise<LayerPage<ExportedEntity>> {
  const { claims, next } = await claimPage(storage, '_am_entities', request);
  const found = storage.db.selectFrom('_am_entities').select(['id', 'name', 'speaker_id']);
  const rows = await found
    .where(oneOf(storage, 'id', [...claims.keys()]))
    .orderBy('id')
    .execute();
  const records = rows.map(({ id, name: storedName, speaker_id }) => {
    const own = claims.get(id) ?? [];
    // One user's export tells nothing of another.
    const speakerId = request.sources && request.sources.user_id !== speaker_id ? null : speaker_id;
    const name = request.sources ? nameFrom(storedName, own) : storedName;
    const entity = entityFrom({ id, name, speakerId }, own);
    const shown = {
      name,
      ...(entity.qualifier && { qualifier: entity.qualifier }),
      type: typeOf(entity),
      aliases: entity.aliases,
      properties: valuesOf(entity.properties),
    };
    return { id, ...request.graph, ...shown, speakerId, claims: withoutSubject(own) };
  });
  return { records, next };
}

/** The names at its ends are left for the caller, who knows them as they were exported. */
export async function exportRelationships(
  storage: Storage,
  request: PageRequest,
): Promise<LayerPage<Omit<ExportedRelationship, 'source' | 'target'>>> {
  const { claims, next } = await claimPage(storage, '_am_relationships', request);
  const found = storage.db
    .selectFrom('_am_relationships')
    .selectAll()
    .where(oneOf(storage, 'id', [...claims.keys()]));
  const records = (await found.orderBy('id').execute()).map(toRelationship).map((stored) => {
    const { id, type, key, sourceId, targetId } = stored;
    const own = claims.get(id) ?? [];
    const relationship = relationshipFrom(stored, own);
    const shown = {
      type,
      ...(key && { key }),
      properties: valuesOf(relationship.properties),
      ...periodOf(relationship),
    };
    const wrong = relationship.dates.wrong && { wrong: true as const };
    return { id, ...request.graph, ...shown, ...wrong, sourceId, targetId, claims: withoutSubject(own) };
  });
  return { records, next };
}

export async function exportNotes(storage: Storage, request: PageRequest): Promise<LayerPage<ExportedNote>> {
  const { claims, next } = await claimPage(storage, '_am_notes', request);
  const records = [...claims].map(([id, own]) => {
    const { kind, text, time, about, ended } = noteFrom(id, own) as Note;
    return { id, ...request.graph, kind, text, time, about, ended, claims: withoutSubject(own) };
  });
  return { records, next };
}
