import type { SchemaObject } from 'ajv';
import { AgentError } from '../../common/agent-error';
import { groupBy } from '../../common/collections';
import { maskDeep } from '../../common/secrets';
import { NAME, object, orNull, TIME, WHOSE } from '../../storage/record-schema';
import type { Storage } from '../../storage/storage';
import {
  type Adoption,
  columnsOf,
  type ExportPage,
  type ExportSource,
  type ImportTarget,
  type SectionImport,
  type Transfer,
} from '../../storage/stored-kind';
import type { Db } from '../../storage/tables';
import { layerIdOf } from '../model/records';
import type { GraphRef } from '../model/types';
import { ASPECTS_OF, checkClaims, type SubjectKind } from './check-claims';
import { type CoveredLayer, coveredLayers } from './covered-layers';
import { entitySteps } from './entity-steps';
import {
  type ExportedEntity,
  type ExportedRelationship,
  exportEntities,
  type ExportedNote,
  exportNotes,
  exportRelationships,
  type LayerPage,
} from './export-layer';
import { GraphImport } from './import-layer';

const GRAPH_ID = { description: 'an id of lower-case letters and digits', type: 'string', pattern: '^[0-9a-z]{1,40}$' };

function claimed(kind: SubjectKind, fields: Record<string, object>): SchemaObject {
  const claim = object({
    aspect: { enum: ASPECTS_OF[kind] },
    name: { ...NAME, minLength: 0 },
    value: {},
    source: object({ ...WHOSE, runId: orNull(NAME), time: TIME }),
  });
  const layer = object({ sessionId: WHOSE.sessionId, userId: WHOSE.userId });
  return object({ agentId: NAME, layer, claims: { type: 'array', minItems: 1, items: claim }, ...fields });
}

const ENTITY = claimed('entity', { id: GRAPH_ID, name: NAME, speakerId: orNull(NAME) });
const KEYLESS = claimed('relationship', { id: GRAPH_ID, sourceId: GRAPH_ID, type: NAME, targetId: GRAPH_ID });
const RELATIONSHIP = { ...KEYLESS, properties: { ...(KEYLESS.properties as object), key: NAME } };

type Claimed = ExportedEntity | ExportedRelationship | ExportedNote;

async function* paged<Item>(read: (after: string) => Promise<LayerPage<Item>>): AsyncGenerator<Item[]> {
  for (let after: string | null = ''; after !== null;) {
    const page: LayerPage<Item> = await read(after);
    yield page.records;
    after = page.next;
  }
}

async function* exportGraphs({ storage, memories, ...subject }: ExportSource): AsyncGenerator<ExportPage> {
  const layers = new Map<string, CoveredLayer>();
  for (const { agentId } of memories) {
    for (const layer of await coveredLayers(storage.db, agentId, columnsOf(subject)))
      layers.set(layerIdOf(layer.graph), layer);
  }
  const names = new Map<string, string>();
  for (const layer of layers.values()) {
    for await (const records of paged((after) => exportEntities(storage, { ...layer, after }))) {
      for (const { id, name } of records) names.set(id, name);
      yield { path: 'graph.entities', records };
    }
  }
  for (const layer of layers.values()) {
    for await (const found of paged((after) => exportRelationships(storage, { ...layer, after }))) {
      // The graph may grow during an export. What is newer than its entities is left for the next one.
      const records = found.flatMap((record) => {
        const [source, target] = [names.get(record.sourceId), names.get(record.targetId)];
        return source === undefined || target === undefined ? [] : [{ ...record, source, target }];
      });
      yield { path: 'graph.relationships', records };
    }
  }
  for (const layer of layers.values()) {
    for await (const records of paged((after) => exportNotes(storage, { ...layer, after }))) {
      if (records.length > 0) yield { path: 'graph.notes', records };
    }
  }
}

function adopt<Item extends Claimed>(record: Item, { own }: Adoption): Item {
  return { ...own(record), claims: record.claims.map((claim) => ({ ...claim, source: own(claim.source) })) };
}

/** One transaction for each layer, because it locks the layer. */
async function applyByLayer<Item extends Claimed>(
  storage: Storage,
  records: Item[],
  { memory }: ImportTarget,
  add: (tx: Db, graph: GraphRef, records: Item[]) => Promise<number>,
): Promise<number> {
  let added = 0;
  for (const own of groupBy(records, layerIdOf).values()) {
    const { agentId, layer } = own[0] as Item;
    const graph = { agentId, layer: { userId: layer.userId, sessionId: layer.sessionId } };
    added += await storage.transaction((tx) => add(tx, graph, memory.redactSecrets ? maskDeep(own) : own));
  }
  return added;
}

function beginImport(storage: Storage): Record<string, SectionImport> {
  const layerByEntity = new Map<string, string>();
  const relationshipIds = new Set<string>();
  /** The entities may follow the relationships in a file whose keys were sorted anew. */
  const looseEnds: { place: string; id: string; layer: string }[] = [];
  const graphs = new GraphImport(storage, relationshipIds);
  const entities: SectionImport<ExportedEntity> = {
    check(entity, place) {
      checkClaims('entity', entity.claims, place);
      layerByEntity.set(entity.id, layerIdOf(entity));
    },
    adopt,
    async apply(records, target) {
      let added = 0;
      for (const step of entitySteps(records)) {
        added += await applyByLayer(storage, step, target, (tx, graph, own) => graphs.addEntities(tx, graph, own));
        await storage.breathe();
      }
      return added;
    },
  };
  const relationships: SectionImport<ExportedRelationship> = {
    check(relationship, place) {
      checkClaims('relationship', relationship.claims, place);
      relationshipIds.add(relationship.id);
      const layer = layerIdOf(relationship);
      for (const end of ['sourceId', 'targetId'] as const) {
        const id = relationship[end];
        if (layerByEntity.get(id) !== layer) looseEnds.push({ place: `${place}.${end}`, id, layer });
      }
    },
    checkAll() {
      const loose = looseEnds.find(({ id, layer }) => layerByEntity.get(id) !== layer);
      if (loose) throw new AgentError('invalid-input', `${loose.place} names no entity of its layer.`);
    },
    adopt,
    apply: (records, target) =>
      applyByLayer(storage, records, target, (tx, graph, own) =>
        graphs.addRelationships(tx, graph, own, target.exclusiveRelations),
      ),
  };
  const notes: SectionImport<ExportedNote> = {
    check: ({ claims }, place) => checkClaims('note', claims, place),
    adopt,
    apply: (records, target) =>
      applyByLayer(storage, records, target, (tx, graph, own) => graphs.addNotes(tx, graph, own)),
  };
  return { 'graph.entities': entities, 'graph.relationships': relationships, 'graph.notes': notes };
}

export const graphsTransfer: Transfer = {
  sections: [
    { path: 'graph.entities', schema: ENTITY, isRequired: true },
    { path: 'graph.relationships', schema: RELATIONSHIP, isRequired: true },
    { path: 'graph.notes', schema: claimed('note', {}) },
  ],
  export: exportGraphs,
  import: beginImport,
};
