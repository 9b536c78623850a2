import { isDeepStrictEqual } from 'node:util';
import { sql } from 'kysely';
import { AgentError } from '../../common/agent-error';
import { groupBy } from '../../common/collections';
import type { JsonObject } from '../../common/json';
import {
  adoptClaims,
  keepAsAlias,
  loadAround,
  refoldEntity,
  refoldRelationship,
  removeClaims,
} from '../merge/draft-steps';
import type { GraphDraft } from '../merge/graph-draft';
import { loadTellingClaims } from '../merge/repeated-claims';
import { endReplaced } from '../merge/timeline';
import { nameKey, qualifiedName } from '../model/names';
import { parseEntity } from '../model/parse-items';
import { type Entity, PROPERTY_ASPECTS, type Relationship, typeOf, valuesOf } from '../model/records';
import { newEntity } from '../model/speaker';
import type { Statements } from '../merge/statements';
import type { GraphEdit } from '../view/view-types';

export async function existingEntity(draft: GraphDraft, id: string): Promise<Entity> {
  await draft.loadEntities([id]);
  const entity = draft.entities.get(id);
  if (entity) return entity;
  throw new AgentError('invalid-input', 'That entity is no longer in this graph. Choose another.');
}

/** Only what differs becomes the person's word; the rest keeps its sources, and may still be updated by extraction. */
export function replaceProperties(
  statements: Statements,
  subject: Entity | Relationship,
  properties: JsonObject,
): void {
  const held = valuesOf(subject.properties);
  removeClaims(
    statements.draft,
    subject.id,
    ({ aspect, name }) =>
      PROPERTY_ASPECTS.includes(aspect) && Object.hasOwn(held, name) && !Object.hasOwn(properties, name),
  );
  for (const [key, value] of Object.entries(properties)) {
    if (Object.hasOwn(held, key) && isDeepStrictEqual(held[key], value)) continue;
    removeClaims(
      statements.draft,
      subject.id,
      (c) => PROPERTY_ASPECTS.includes(c.aspect) && c.name === key && c.source.runId === null,
    );
    statements.say(subject.id, 'property', value, key);
  }
}

export async function saveEntity(
  statements: Statements,
  edit: Extract<GraphEdit, { action: 'saveEntity' }>,
): Promise<string> {
  const { draft } = statements;
  const item = parseEntity(edit, 'entity');
  const { qualifier, type, aliases, properties } = item;
  const name = qualifiedName(item);
  await draft.loadNamed([name, ...aliases]);
  const taken = [name, ...aliases].find((wanted) => ![undefined, edit.id].includes(draft.named(wanted)?.id));
  if (taken !== undefined) {
    const holder = draft.named(taken)?.name;
    throw new AgentError(
      'invalid-input',
      `"${taken}" already names the entity "${holder}". Choose another name, or merge the two.`,
    );
  }
  const entity = edit.id === undefined ? newEntity(draft, name) : await existingEntity(draft, edit.id);
  const { id } = entity;
  const isRenamed = nameKey(name) !== nameKey(entity.name);
  await loadTellingClaims(draft, [id], isRenamed ? sql`true` : type ? sql`false` : sql`aspect = 'type'`);
  const claims = draft.claimsOn(id);
  if (name !== entity.name || edit.id === undefined) statements.say(id, 'existence', name);
  if (!type) removeClaims(draft, id, ({ aspect }) => aspect === 'type');
  else if (type !== typeOf(entity)) statements.say(id, 'type', type);
  removeClaims(draft, id, (claim) => claim.aspect === 'alias' && !aliases.includes(claim.name));
  for (const alias of aliases.filter((wanted) => !entity.aliases.includes(wanted)))
    statements.say(id, 'alias', null, alias);
  // An earlier rename would bring back the name or the alias that the person took away.
  removeClaims(
    draft,
    id,
    ({ aspect, value }) => aspect === 'name' && (name !== entity.name || ![name, ...aliases].includes(String(value))),
  );
  if (isRenamed) keepAsAlias(draft, entity, claims, statements.source);
  if (edit.qualifier !== undefined && (qualifier ?? null) !== entity.qualifier) {
    removeClaims(draft, id, ({ aspect }) => aspect === 'qualifier');
    if (qualifier) statements.say(id, 'qualifier', qualifier);
  }
  replaceProperties(statements, entity, properties);
  if (!isDeepStrictEqual(draft.entities.get(id), entity)) statements.sayOnce(id, 'existence', name);
  return refoldEntity(draft, { ...entity, name }).id;
}

/** Two relationships that now say the same become one. */
function joinDuplicates(draft: GraphDraft, relationships: Relationship[]): void {
  const alike = groupBy(relationships, (r) => `${r.sourceId} ${r.type} ${r.targetId} ${r.validTo} ${nameKey(r.key)}`);
  for (const [first, ...others] of alike.values()) {
    if (!first || others.length === 0) continue;
    for (const other of others) {
      adoptClaims(draft, first.id, draft.claimsOn(other.id));
      draft.remove(other);
    }
    refoldRelationship(draft, first);
  }
}

export async function mergeEntities(
  statements: Statements,
  { id, intoId }: { id: string; intoId: string },
  exclusiveRelations: string[],
): Promise<string> {
  const { draft } = statements;
  const [from, into] = [await existingEntity(draft, id), await existingEntity(draft, intoId)];
  if (id === intoId) throw new AgentError('invalid-input', 'An entity cannot be merged into itself. Choose another.');
  if (from.speakerId !== null && into.speakerId !== null) {
    throw new AgentError(
      'invalid-input',
      `"${from.name}" and "${into.name}" are two users with different ids, so they cannot be merged.`,
    );
  }
  const moved = (await loadAround(draft, [id, intoId])).flatMap((relationship) => {
    const [sourceId = '', targetId = ''] = [relationship.sourceId, relationship.targetId].map((end) =>
      end === id ? intoId : end,
    );
    if (sourceId !== targetId || relationship.sourceId === relationship.targetId) {
      return [draft.putRelationship({ ...relationship, sourceId, targetId })];
    }
    draft.remove(relationship);
    return [];
  });
  joinDuplicates(draft, moved);
  for (const type of exclusiveRelations) endReplaced(draft, { sourceId: intoId, type });
  const isOverruled = (aspect: string): boolean =>
    ['name', 'qualifier'].includes(aspect) || (aspect === 'type' && into.type !== null);
  const claims = draft.claimsOn(id);
  draft.remove(from);
  adoptClaims(
    draft,
    intoId,
    claims.filter(({ aspect }) => !isOverruled(aspect)),
  );
  keepAsAlias(draft, { id: intoId, name: from.name }, claims, statements.source);
  const merged = refoldEntity(draft, { ...into, speakerId: into.speakerId ?? from.speakerId });
  const properties = { ...valuesOf(merged.properties), ...valuesOf(into.properties) };
  replaceProperties(statements, merged, parseEntity({ name: into.name, properties }, 'The merged entity').properties);
  return refoldEntity(draft, merged).id;
}
