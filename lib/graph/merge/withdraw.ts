import { expressionBuilder, type RawBuilder, sql } from 'kysely';
import { distinct } from '../../common/collections';
import type { ClaimRow } from '../../storage/graph-tables';
import type { Storage } from '../../storage/storage';
import { nameFrom } from '../model/claim-rules';
import { refoldEntity, refoldRelationship, removeEntities } from './draft-steps';
import { GraphDraft } from './graph-draft';
import type { Claim, Entity } from '../model/records';
import { refoldNote } from './merge-notes';
import { dropRepeats, loadTellingClaims } from './repeated-claims';
import { endAtSuccessors } from './timeline';
import { oneOf } from '../../storage/one-of';
import type { GraphCounts, GraphRef } from '../model/types';
import { graphOf } from '../store/layers';
import type { GraphChanges } from '../store/write-changes';

const CLAIMS_PER_STEP = 300;
const IS_OF_LINK = sql<boolean>`exists (select 1 from _am_relationships where id = subject_id)`;

/** The sources to take back: those that have all of these. */
export type Sources = Partial<Pick<ClaimRow, 'agent_id' | 'user_id' | 'session_id'>> & { runIds?: string[] };

function isFrom(sources: Sources, { source }: Claim): boolean {
  const { agent_id = source.agentId, user_id = source.userId, session_id = source.sessionId } = sources;
  if (sources.runIds && !sources.runIds.includes(source.runId ?? '')) return false;
  return agent_id === source.agentId && user_id === source.userId && session_id === source.sessionId;
}

function conditionOf(storage: Storage, { runIds, ...columns }: Sources): RawBuilder<boolean> {
  const hasColumns = expressionBuilder<{ claims: ClaimRow }, 'claims'>().and(columns);
  return sql`${hasColumns} and ${runIds ? oneOf(storage, 'run_id', runIds) : sql`true`}`;
}

function existenceOf(draft: GraphDraft, id: string): Claim[] {
  return draft.claimsOn(id).filter(({ aspect }) => aspect === 'existence');
}

/** An entity that others vouch for stays, but under a name that they gave it. */
function keepEntity(draft: GraphDraft, entity: Entity, sources: Sources, withdrawn: Claim[]): void {
  const stillSpeaks = draft.claimsOn(entity.id).some(({ source }) => source.userId === entity.speakerId);
  const spoke = withdrawn.some(
    ({ subjectId, source }) => subjectId === entity.id && source.userId === entity.speakerId,
  );
  const speakerId =
    stillSpeaks || (sources.user_id !== entity.speakerId && sources.session_id === undefined && !spoke)
      ? entity.speakerId
      : null;
  refoldEntity(draft, { id: entity.id, name: nameFrom(entity.name, draft.claimsOn(entity.id)), speakerId });
}

async function withdrawFrom(
  draft: GraphDraft,
  subjectIds: string[],
  sources: Sources,
  exclusive: string[],
): Promise<void> {
  await draft.loadEntities(subjectIds);
  await draft.loadRelationships('id', subjectIds);
  await draft.loadNotes(subjectIds);
  // What reopens may have been replaced again since, by a rival that someone else stated.
  const ended = draft.relationships.values().filter(({ validTo }) => validTo !== null);
  await draft.loadRelationships(
    'source_id',
    ended.map(({ sourceId }) => sourceId),
    distinct(ended.map(({ type }) => type)),
  );
  const relationshipIds = draft.relationships.values().map(({ id }) => id);
  await loadTellingClaims(draft, [...subjectIds, ...relationshipIds], conditionOf(draft.storage, sources));

  const withdrawn = draft.claims.values().filter((claim) => isFrom(sources, claim));
  for (const claim of withdrawn) draft.claims.remove(claim);
  const touched = distinct(withdrawn.map(({ subjectId }) => subjectId));
  for (const id of touched) if (draft.notes.get(id)) refoldNote(draft, id);
  const kept = touched
    .flatMap((id) => draft.relationships.get(id) ?? [])
    .flatMap((relationship) => {
      if (existenceOf(draft, relationship.id).length > 0) return [refoldRelationship(draft, relationship)];
      draft.remove(relationship);
      return [];
    });
  const wereEnded = new Set(withdrawn.filter(({ aspect }) => aspect === 'ending').map(({ subjectId }) => subjectId));
  // What is no longer called wrong replaces its rivals again.
  const restored = new Set(
    withdrawn.filter(({ aspect, value }) => aspect === 'ending' && value === 'wrong').map(({ subjectId }) => subjectId),
  );
  const unsettled = kept.flatMap((each) =>
    restored.has(each.id) ? draft.timeline(each) : wereEnded.has(each.id) ? each : [],
  );
  endAtSuccessors(draft, distinct(unsettled), exclusive);
  const entities = touched.flatMap((id) => draft.entities.get(id) ?? []);
  const isVouchedFor = ({ id }: Entity): boolean => existenceOf(draft, id).length > 0;
  const gone = entities.filter((entity) => !isVouchedFor(entity));
  for (const entity of entities.filter(isVouchedFor)) keepEntity(draft, entity, sources, withdrawn);
  await removeEntities(draft, gone);
}

/** Makes the layer what it would be had those sources never spoken. Returns how much only they had contributed. */
export async function withdrawSources(
  storage: Storage,
  graph: GraphRef,
  sources: Sources,
  exclusiveRelations: string[],
): Promise<GraphCounts> {
  const total = { entities: 0, relationships: 0, notes: 0 };
  const isWithdrawn = conditionOf(storage, sources);
  let mayHaveLinks = true;
  for (;;) {
    const changes = await storage.transaction(async (tx): Promise<GraphChanges | null> => {
      const draft = await GraphDraft.open(storage, tx, graph);
      const claims = tx
        .selectFrom('_am_claims')
        .select('subject_id')
        .where('layer', '=', draft.layerId)
        .where(isWithdrawn);
      let rows = await claims.limit(CLAIMS_PER_STEP).execute();
      if (rows.length === 0) return null;
      // Relationships go first, or a hub would take all of its own in one step.
      if (mayHaveLinks && rows.length === CLAIMS_PER_STEP) {
        const ofLinks = await claims.where(IS_OF_LINK).limit(CLAIMS_PER_STEP).execute();
        mayHaveLinks = ofLinks.length > 0;
        if (mayHaveLinks) rows = ofLinks;
      }
      const subjectIds = distinct(rows.map((row) => row.subject_id));
      const isThinned = rows.length === CLAIMS_PER_STEP && (await dropRepeats(draft, subjectIds, isWithdrawn));
      if (!isThinned) await withdrawFrom(draft, subjectIds, sources, exclusiveRelations);
      return draft.save();
    });
    if (!changes) return total;
    for (const list of ['entities', 'relationships', 'notes'] as const) {
      total[list] += changes[list].filter(({ after }) => !after).length;
    }
    await storage.breathe();
  }
}

/** Takes back the agent's turns or documents, in every graph that they wrote to. */
export async function withdrawRuns(
  storage: Storage,
  agentId: string,
  runIds: string[],
  exclusiveRelationsOf: (ownerId: string) => string[],
): Promise<GraphCounts> {
  const { db } = storage;
  const written = db
    .selectFrom('_am_claims')
    .select('layer')
    .where(oneOf(storage, 'run_id', runIds))
    .where('agent_id', '=', agentId);
  const total = { entities: 0, relationships: 0, notes: 0 };
  for (const row of await db.selectFrom('_am_layers').selectAll().where('id', 'in', written).execute()) {
    const gone = await withdrawSources(
      storage,
      graphOf(row),
      { agent_id: agentId, runIds },
      exclusiveRelationsOf(row.agent_id),
    );
    for (const list of ['entities', 'relationships', 'notes'] as const) total[list] += gone[list];
  }
  return total;
}
