import { distinct, groupBy } from '../../common/collections';
import type { PastCall } from '../../memory/memory-source';
import type { Given, GivenItem, Origin } from '../../memory/supplied/given-types';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { graphOf } from '../store/layers';
import { readEntities, readLinks, readNotes } from '../store/read-records';
import { LineWriter } from './graph-lines';
import type { LineKind } from './line-budget';
import { layersOf, Naming } from './naming';
import { Topic } from './topic';

const ORIGINS = 3;
const KINDS = { entities: 'entity', relationships: 'relationship', notes: 'note' } as const;

type Ids = Record<LineKind, string[]>;

/** The sources that had spoken of each subject by the time of the call, the latest first. */
async function originsOf(storage: Storage, ids: string[], time: string): Promise<Map<string, Origin[]>> {
  const rows = await storage.db
    .selectFrom('_am_claims as c')
    .leftJoin('_am_documents as d', (join) =>
      join.onRef('d.agent_id', '=', 'c.agent_id').onRef('d.run_id', '=', 'c.run_id'),
    )
    .select([
      'c.subject_id',
      'c.origin',
      'c.agent_id',
      'c.run_id',
      'c.session_id',
      'c.user_id',
      'c.time',
      'd.name as document',
    ])
    .where(oneOf(storage, 'c.subject_id', ids))
    .where('c.time', '<=', time)
    .orderBy('c.time', 'desc')
    .execute();
  const originOf = (row: (typeof rows)[number]): Origin => {
    const { agent_id: agentId, run_id: runId, session_id: sessionId, user_id: userId, document } = row;
    if (document !== null) return { time: row.time, document };
    return {
      time: row.time,
      ...(runId !== null && sessionId !== null && { turn: { agentId, runId, sessionId, userId } }),
    };
  };
  return new Map(
    [...groupBy(rows, (row) => row.subject_id)].map(([id, own]) => {
      const sources = [...groupBy(own, ({ origin }) => origin).values()].slice(0, ORIGINS);
      return [id, sources.flatMap((claims) => claims.slice(0, 1).map(originOf))];
    }),
  );
}

/** The lines as they would be written now. */
async function givenRecords(storage: Storage, { memory, audience, time }: PastCall, ids: Ids): Promise<Given> {
  const entities = await readEntities(storage, ids.entities);
  const links = (await readLinks(storage, ids.relationships)).filter(({ dates }) => !dates.wrong);
  const notes = (await readNotes(storage, ids.notes)).filter(({ kind, ended }) => kind === 'wish' || !ended);
  const layerIds = [...entities, ...links, ...notes].map(({ layer }) => layer);
  const rows = await storage.db
    .selectFrom('_am_layers')
    .selectAll()
    .where(oneOf(storage, 'id', layerIds))
    .execute();
  const layers = new Map(
    rows.filter((row) => row.agent_id === memory.agentId).map((row) => [row.id, graphOf(row).layer]),
  );
  const named = new Map([...layersOf(memory.agentId, audience.graph.reads), ...layers]);
  const writer = new LineWriter(new Naming(named, { userId: audience.caller.userId, name: null }), new Topic(''));
  const lines = [
    ...entities.map((entity) => ({ ...writer.entity(entity), layer: layers.get(entity.layer) })),
    ...links.map((link) => ({ ...writer.link(link), layer: layers.get(link.layer) })),
    ...notes.map((note) => ({ ...writer.note(note), layer: layers.get(note.layer) })),
  ];
  const origins = await originsOf(
    storage,
    lines.map(({ id }) => id),
    time,
  );
  const items = lines.flatMap(({ kind, id, whole, layer }): GivenItem[] =>
    layer
      ? [{ text: whole.slice('- '.length), ref: { kind: KINDS[kind], layer, id }, origins: origins.get(id) ?? [] }]
      : [],
  );
  return { items, count: Object.values(ids).flat().length };
}

export async function givenGraph(storage: Storage, call: PastCall): Promise<Given> {
  const supplied = call.supplied.graphs.filter(({ agentId }) => agentId === call.memory.agentId);
  const of = (kind: LineKind): string[] => distinct(supplied.flatMap(({ ids }) => ids?.[kind] ?? []));
  const given = await givenRecords(storage, call, {
    entities: of('entities'),
    relationships: of('relationships'),
    notes: of('notes'),
  });
  // The first release kept counts alone.
  return {
    ...given,
    count: given.count || supplied.reduce((sum, each) => sum + each.entities + each.relationships, 0),
  };
}

export function givenWishes(storage: Storage, call: PastCall): Promise<Given> {
  return givenRecords(storage, call, {
    entities: [],
    relationships: [],
    notes: call.isOwn ? (call.supplied.wishes ?? []) : [],
  });
}
