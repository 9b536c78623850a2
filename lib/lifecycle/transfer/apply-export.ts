import { groupBy } from '../../common/collections';
import type { MemoryRef } from '../../memory/memory-ref';
import type { Storage } from '../../storage/storage';
import type { ExportPage, ImportTarget, OwnedRecord, SectionImport } from '../../storage/stored-kind';
import { addCounts } from '../counts';
import { SECTIONS, TRANSFERS } from '../stored-kinds';
import { adoptionOf, needsNewIds } from './adopt-records';
import { type CheckedExport, checkExport, listNameOf } from './check-export';
import { NOTHING_IMPORTED, type SectionCounts } from './export-format';
import { ExportReader } from './read-export';

const RECORDS_PER_STEP = 400;
const CHARS_PER_STEP = 500_000;

export interface ImportRequest {
  file: string;
  importer: MemoryRef;
  /** The running agents of this database. A user's export may also hold their records. */
  agents: ImportTarget[];
  /** Agents that run on other databases: their records are not for this one. */
  elsewhere: string[];
  /** Whether this is the importing agent's database, which also takes the records of agents that are not running. */
  isHome: boolean;
  /** Stops after the check. */
  isPreview?: boolean;
}

type OnStep = (step: 'checking' | 'importing', done: number, total?: number) => void;

/** A list may need those before it, so a file that has them in another order is read more than once. */
function passesOver({ spans }: CheckedExport): string[][] {
  const passes: string[][] = [];
  let reached = Infinity;
  for (const { path } of SECTIONS) {
    const span = spans.get(path);
    if (!span) continue;
    if (span.first < reached) passes.push([]);
    passes.at(-1)?.push(path);
    reached = span.last;
  }
  return passes;
}

async function* pagesOf(file: string, checked: CheckedExport): AsyncGenerator<ExportPage> {
  for (const paths of passesOver(checked)) {
    let page: ExportPage | undefined;
    let chars = 0;
    for await (const { path, value } of new ExportReader(file).records()) {
      if (!paths.includes(path)) continue;
      if (page && (page.path !== path || page.records.length === RECORDS_PER_STEP || chars >= CHARS_PER_STEP)) {
        yield page;
        [page, chars] = [undefined, 0];
      }
      chars += JSON.stringify(value).length;
      (page ??= { path, records: [] }).records.push(value as OwnedRecord);
    }
    if (page) yield page;
  }
}

function targetOf({ importer, agents, elsewhere, isHome }: ImportRequest, agentId: string): ImportTarget | undefined {
  const running = agents.find(({ memory }) => memory.agentId === agentId);
  if (running || !isHome || elsewhere.includes(agentId)) return running;
  return { memory: { ...importer, agentId }, exclusiveRelations: [] };
}

/** Checks the whole file, then applies it in batches. Returns what was new here, and whose records the file has. */
export async function applyExport(
  storage: Storage,
  request: ImportRequest,
  onStep: OnStep,
): Promise<Pick<CheckedExport, 'found' | 'parts'> & { added: SectionCounts; agentIds: string[] }> {
  const { file, importer: memory, isHome } = request;
  const imports = Object.fromEntries(TRANSFERS.flatMap((transfer) => Object.entries(transfer.import(storage))));
  const checked = await checkExport(file, imports, async (count) => {
    if (count % RECORDS_PER_STEP !== 0) return;
    onStep('checking', count);
    await storage.breathe();
  });
  const { found, parts } = checked;
  if (request.isPreview) return { found, parts, added: NOTHING_IMPORTED, agentIds: [] };
  if (isHome) await storage.ensureStore('events', memory.eventsStore);
  const newIds = isHome && (await needsNewIds(storage.db, memory, checked.sampleEventIds));
  const adoption = adoptionOf(checked.agentId, memory.agentId, newIds);
  const added = { ...NOTHING_IMPORTED };
  const agentIds = new Set<string>();
  let done = 0;
  for await (const { path, records } of pagesOf(file, checked)) {
    const section = imports[path] as SectionImport;
    const adopted = records.map((record) => section.adopt?.(record, adoption) ?? adoption.own(record));
    for (const [agentId, own] of groupBy(adopted, (record) => record.agentId)) {
      agentIds.add(agentId);
      const target = targetOf(request, agentId);
      if (!target) continue;
      await storage.ensureStore('facts', target.memory.factsStore);
      await storage.ensureStore('events', target.memory.eventsStore);
      addCounts(added, { [listNameOf(path)]: await section.apply(own, target) });
      storage.announce({ agentId, topic: 'conversation' });
    }
    onStep('importing', (done += records.length), checked.records);
    await storage.breathe();
  }
  return { found, parts, added, agentIds: [...agentIds] };
}
