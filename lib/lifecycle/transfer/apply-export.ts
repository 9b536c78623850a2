import { groupBy } from '../../common/collections';
import { maskDeep } from '../../common/secrets';
import { GraphImport } from '../../graph/store/import-layer';
import { layerIdOf } from '../../graph/model/records';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { MemoryRef } from '../../memory/memory-ref';
import { adopter, needsNewIds } from './adopt-records';
import { type CheckedExport, checkExport } from './check-export';
import type { ExportRecords, Page, Section, SectionCounts } from './export-format';
import { importEvents, importFacts } from './import-rows';
import { ExportReader } from './read-export';

const RECORDS_PER_STEP = 400;

export interface ImportRequest {
  file: string;
  importer: MemoryRef;
  /** The running agents of this database. A user's export may also hold their records. */
  agents: { memory: MemoryRef; exclusiveRelations: string[] }[];
  /** Agents that run on other databases: their records are not for this one. */
  elsewhere: string[];
  /** Whether this is the importing agent's database, which also takes the records of agents that are not running. */
  isHome: boolean;
}

type OnStep = (step: 'checking' | 'importing', done: number, total?: number) => void;

async function applyPage(
  storage: Storage,
  tx: Db,
  graphs: GraphImport,
  owner: ImportRequest['agents'][number],
  page: Page,
): Promise<number> {
  const { memory, exclusiveRelations } = owner;
  if (page.section === 'facts') return importFacts(tx, memory, page.records);
  if (page.section === 'events') return importEvents(storage, tx, memory, page.records);
  const [first] = page.records;
  if (!first) return 0;
  const graph = { agentId: first.agentId, layer: { userId: first.layer.userId, sessionId: first.layer.sessionId } };
  const masked = memory.redactSecrets ? maskDeep(page) : page;
  return masked.section === 'entities'
    ? graphs.addEntities(tx, graph, masked.records)
    : graphs.addRelationships(tx, graph, masked.records, exclusiveRelations);
}

/** Relationships need their entities, so a file that has them first is read twice. */
async function* pagesOf(
  file: string,
  { needsTwoPasses }: CheckedExport,
): AsyncGenerator<{ section: Section; values: unknown[] }> {
  for (const pass of needsTwoPasses ? ['first', 'relationships'] : ['all']) {
    let page: { section: Section; values: unknown[] } | undefined;
    for await (const { section, value } of new ExportReader(file).records()) {
      if (pass !== 'all' && (pass === 'relationships') !== (section === 'relationships')) continue;
      if (page && (page.section !== section || page.values.length === RECORDS_PER_STEP)) {
        yield page;
        page = undefined;
      }
      (page ??= { section, values: [] }).values.push(value);
    }
    if (page) yield page;
  }
}

/** Checks the whole file, then applies it in batches. Returns what was new here. */
export async function applyExport(
  storage: Storage,
  request: ImportRequest,
  onStep: OnStep,
): Promise<SectionCounts & { agentIds: string[] }> {
  const { file, importer: memory, agents, elsewhere, isHome } = request;
  const checked = await checkExport(file, async (count) => {
    if (count % RECORDS_PER_STEP !== 0) return;
    onStep('checking', count);
    await storage.breathe();
  });
  if (isHome) await storage.ensureStore('events', memory.eventsStore);
  const newIds = isHome && (await needsNewIds(storage.db, memory, checked.sampleEventIds));
  const adopt = adopter(checked.agentId, memory.agentId, newIds);
  const graphs = new GraphImport(storage, checked.relationshipIds);
  const counts = { facts: 0, events: 0, entities: 0, relationships: 0 };
  const agentIds = new Set<string>();
  let done = 0;
  for await (const { section, values } of pagesOf(file, checked)) {
    const adopted = (values as ExportRecords[Section][]).map(adopt);
    for (const records of groupBy(adopted, (record) =>
      'layer' in record ? layerIdOf(record) : record.agentId,
    ).values()) {
      const agentId = records[0]?.agentId ?? '';
      agentIds.add(agentId);
      const absent = isHome &&
        !elsewhere.includes(agentId) && { memory: { ...memory, agentId }, exclusiveRelations: [] };
      const owner = agents.find((agent) => agent.memory.agentId === agentId) ?? absent;
      if (!owner) continue;
      await storage.ensureStore('facts', owner.memory.factsStore);
      await storage.ensureStore('events', owner.memory.eventsStore);
      counts[section] += await storage.transaction((tx) =>
        applyPage(storage, tx, graphs, owner, { section, records } as Page),
      );
      storage.announce({ agentId, topic: 'conversation' });
    }
    onStep('importing', (done += values.length), checked.records);
    await storage.breathe();
  }
  return { ...counts, agentIds: [...agentIds] };
}
