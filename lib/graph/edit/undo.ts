import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { AgentError } from '../../common/agent-error';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { loadAround } from '../merge/draft-steps';
import { identityTerms, namesOf } from '../store/entity-terms';
import { GraphDraft } from '../merge/graph-draft';
import { claimKey } from '../model/records';
import type { Change, Tracked } from '../merge/tracked';
import type { GraphRef } from '../model/types';
import type { GraphChanges } from '../store/write-changes';

const ERASURE_KEY = 'erasure';

/** In memory only, so that deleted text is not written to disk again. */
const edits = new LRUCache<string, { graph: GraphRef; changes: GraphChanges; erasure: string | undefined }>({
  max: 200,
  maxSize: 100_000,
  sizeCalculation: ({ changes }) => 1 + changes.claims.length,
});

async function lastErasure(db: Db): Promise<string | undefined> {
  return (await db.selectFrom('_am_meta').select('value').where('key', '=', ERASURE_KEY).executeTakeFirst())?.value;
}

export async function rememberEdit(storage: Storage, graph: GraphRef, changes: GraphChanges): Promise<string> {
  const token = randomUUID();
  edits.set(token, { graph, changes, erasure: await lastErasure(storage.db) });
  return token;
}

/** An undo on any instance could bring back what was forgotten, so none outlives an erasure. */
export async function forgetEdits({ db }: Storage): Promise<void> {
  edits.clear();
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

/** False when a record is no longer as the edit left it. */
function revert<Item>(tracked: Tracked<Item>, changes: Change<Item>[], keyOf: (item: Item) => string): boolean {
  return changes.every(({ before, after }) => {
    const isAsLeft = isDeepStrictEqual(tracked.get(keyOf((before ?? after) as Item)) ?? null, after);
    if (before) tracked.put(before);
    else if (after) tracked.remove(after);
    return isAsLeft;
  });
}

async function revertAll(
  draft: GraphDraft,
  { entities, relationships, notes, claims }: GraphChanges,
): Promise<boolean> {
  const [named, linked] = [subjectsOf(entities), subjectsOf(relationships)];
  await draft.loadNamed(
    named.flatMap(namesOf),
    named.flatMap(({ speakerId }) => speakerId ?? []),
  );
  await draft.loadEntities([...named.map(({ id }) => id), ...linked.flatMap((r) => [r.sourceId, r.targetId])]);
  await draft.loadRelationships(
    'id',
    linked.map(({ id }) => id),
  );
  await draft.loadNotes(subjectsOf(notes).map(({ id }) => id));
  await draft.loadClaims([...subjectsOf(claims).map(({ subjectId }) => subjectId), ...linked.map(({ id }) => id)]);
  await loadAround(
    draft,
    entities.flatMap(({ before, after }) => (before || !after ? [] : [after.id])),
  );
  const reverted =
    revert(draft.entities, entities, ({ id }) => id) &&
    revert(draft.relationships, relationships, ({ id }) => id) &&
    revert(draft.notes, notes, ({ id }) => id) &&
    revert(draft.claims, claims, claimKey);
  const terms = draft.entities.values().flatMap(identityTerms);
  const wasAdded = [...entities, ...relationships, ...notes].flatMap(({ before, after }) =>
    before || !after ? [] : [after.id],
  );
  await draft.loadEntities(draft.relationships.values().flatMap((r) => [r.sourceId, r.targetId]));
  return (
    reverted &&
    new Set(terms).size === terms.length &&
    wasAdded.every((id) => draft.claimsOn(id).length === 0) &&
    draft.relationships.values().every((r) => draft.entities.get(r.sourceId) && draft.entities.get(r.targetId))
  );
}

export async function undoEdit(
  storage: Storage,
  { agentId, token }: { agentId: string; token: string },
): Promise<void> {
  const edit = edits.get(token);
  await storage.transaction(async (tx) => {
    const draft = edit?.graph.agentId === agentId && (await GraphDraft.open(storage, tx, edit.graph));
    if (!draft || edit.erasure !== (await lastErasure(tx))) {
      throw new AgentError('invalid-input', 'This edit can no longer be undone. Change it back by hand.');
    }
    if (!(await revertAll(draft, edit.changes))) {
      throw new AgentError(
        'invalid-input',
        'This edit cannot be undone, because that part of the graph has changed since. Change it back by hand.',
      );
    }
    await draft.save();
  });
  edits.delete(token);
}
