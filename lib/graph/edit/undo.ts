import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { AgentError } from '../../common/agent-error';
import { distinct } from '../../common/collections';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { loadAround, refoldEntity, refoldRelationship } from '../merge/draft-steps';
import { GraphDraft, timelineKey } from '../merge/graph-draft';
import { refoldNote } from '../merge/merge-notes';
import { isFromSourcesOf, loadTellingClaims } from '../merge/repeated-claims';
import { endAtSuccessors } from '../merge/timeline';
import type { Change, Tracked } from '../merge/tracked';
import { claimKey, type Entity, type Relationship } from '../model/records';
import type { GraphRef } from '../model/types';
import { identityTerms, namesOf } from '../store/entity-terms';
import type { GraphChanges } from '../store/write-changes';
import { returnLaterNews } from './unmerge';

const ERASURE_KEY = 'erasure';

/** All that it takes to turn an edit back. Turning that back in its turn redoes the edit. */
export interface DoneEdit {
  graph: GraphRef;
  changes: GraphChanges;
  time: string;
  erasure: string | undefined;
  /** Set when it merged two entities. */
  merged?: { id: string; intoId: string };
}

export async function lastErasure(db: Db): Promise<string | undefined> {
  return (await db.selectFrom('_am_meta').select('value').where('key', '=', ERASURE_KEY).executeTakeFirst())?.value;
}

/** An undo on any instance could bring back what was forgotten, so none outlives an erasure. */
export async function forgetEdits({ db }: Storage): Promise<void> {
  const value = randomUUID();
  await db
    .insertInto('_am_meta')
    .values({ key: ERASURE_KEY, value })
    .onConflict((conflict) => conflict.column('key').doUpdateSet({ value }))
    .execute();
}

function subjectsOf<Item>(changes: Change<Item>[]): Item[] {
  return changes.flatMap(({ before, after }) => before ?? after ?? []);
}

function addedIds(changes: Change<{ id: string }>[]): string[] {
  return changes.flatMap(({ before, after }) => (before || !after ? [] : [after.id]));
}

async function loadTouched(
  draft: GraphDraft,
  { changes: { entities, relationships, notes, claims }, merged }: DoneEdit,
): Promise<void> {
  const [named, linked] = [subjectsOf(entities), subjectsOf(relationships)];
  await draft.loadNamed(
    named.flatMap(namesOf),
    named.flatMap(({ speakerId }) => speakerId ?? []),
  );
  await draft.loadEntities(named.map(({ id }) => id));
  await draft.loadRelationships(
    'id',
    linked.map(({ id }) => id),
  );
  await draft.loadRelationships(
    'source_id',
    linked.map(({ sourceId }) => sourceId),
    distinct(linked.map(({ type }) => type)),
  );
  await draft.loadNotes(subjectsOf(notes).map(({ id }) => id));
  await loadAround(draft, [...addedIds(entities), ...(merged ? [merged.intoId] : [])]);
  const all = [...linked, ...draft.relationships.values()];
  await draft.loadEntities(all.flatMap(({ sourceId, targetId }) => [sourceId, targetId]));
  const changed = subjectsOf(claims);
  const subjectIds = [...changed.map(({ subjectId }) => subjectId), ...[...named, ...all].map(({ id }) => id)];
  await loadTellingClaims(draft, distinct(subjectIds), isFromSourcesOf(draft, changed));
}

/** False when one is no longer as the edit left it. */
function revertClaims(draft: GraphDraft, changes: GraphChanges['claims']): boolean {
  return changes.every(({ before, after }) => {
    const held = subjectsOf([{ before, after }]).map((claim) => draft.claims.get(claimKey(claim)))[0];
    if (before) draft.putClaim(before);
    else if (after) draft.claims.remove(after);
    return isDeepStrictEqual(held ?? null, after);
  });
}

/** A record that others have added to since is folded anew, so that their part stays. False when it has come or gone. */
function revertRecords<Item extends { id: string }>(
  tracked: Tracked<Item>,
  changes: Change<Item>[],
  restore: (before: Item, isAsLeft: boolean) => void,
): boolean {
  return changes.every(({ before, after }) => {
    const held = tracked.get((before ?? after)?.id ?? '') ?? null;
    if (before) restore(before, isDeepStrictEqual(held, after));
    else if (after) tracked.remove(after);
    return (held === null) === (after === null);
  });
}

function isSound(draft: GraphDraft, { entities, relationships }: GraphChanges): boolean {
  const terms = draft.entities.values().flatMap((entity) => distinct(identityTerms(entity)));
  return (
    new Set(terms).size === terms.length &&
    addedIds([...entities, ...relationships]).every((id) => draft.claimsOn(id).length === 0) &&
    draft.relationships.values().every((r) => draft.entities.get(r.sourceId) && draft.entities.get(r.targetId))
  );
}

function revert(draft: GraphDraft, done: DoneEdit, exclusiveRelations: string[]): boolean {
  const { entities, relationships, notes, claims } = done.changes;
  const restoreEntity = (before: Entity, isAsLeft: boolean): unknown =>
    isAsLeft ? draft.putEntity(before) : refoldEntity(draft, before);
  const restoreRelationship = (before: Relationship, isAsLeft: boolean): unknown =>
    isAsLeft ? draft.putRelationship(before) : refoldRelationship(draft, before);
  const isReverted =
    revertClaims(draft, claims) &&
    revertRecords(draft.entities, entities, restoreEntity) &&
    revertRecords(draft.relationships, relationships, restoreRelationship);
  if (!isReverted) return false;
  for (const { id } of subjectsOf(notes)) refoldNote(draft, id);
  if (done.merged) returnLaterNews(draft, done.merged, done.changes, done.time);
  // What comes back may have been replaced in the meantime.
  const overtaken = new Set(
    draft.relationships.values().flatMap((each) => (each.statedAt > done.time ? timelineKey(each) : [])),
  );
  const unsettled = relationships
    .flatMap(({ before }) => (before && draft.relationships.get(before.id)) ?? [])
    .filter((restored) => overtaken.has(timelineKey(restored)));
  endAtSuccessors(draft, unsettled, exclusiveRelations);
  return isSound(draft, done.changes);
}

export async function undoEdit(
  storage: Storage,
  { done, exclusiveRelations }: { done: DoneEdit; exclusiveRelations: string[] },
): Promise<DoneEdit | null> {
  return storage.transaction(async (tx) => {
    const draft = await GraphDraft.open(storage, tx, done.graph);
    if (done.erasure !== (await lastErasure(tx))) return null;
    await loadTouched(draft, done);
    if (!revert(draft, done, exclusiveRelations)) {
      throw new AgentError(
        'invalid-input',
        'This edit cannot be turned back, because that part of the graph has changed since. Change it by hand.',
      );
    }
    return { graph: done.graph, changes: await draft.save(), time: new Date().toISOString(), erasure: done.erasure };
  });
}
