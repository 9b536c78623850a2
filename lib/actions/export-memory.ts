import type { CoveredLayer } from '../graph/store/covered-layers';
import type { LayerPage } from '../graph/store/export-layer';
import { layerIdOf } from '../graph/model/records';
import {
  EXPORT_FORMAT,
  EXPORT_VERSION,
  type ExportHeader,
  type MemoryExport,
} from '../lifecycle/transfer/export-format';
import { type Page, type Section, SECTIONS } from '../lifecycle/transfer/export-format';
import type { Progress } from '../worker/protocol';
import type { StorageClient } from '../worker/storage-client';
import type { AgentHandle } from '../agent/agent-handle';
import { checkFamilyRuns, distinctFamilyOf } from '../deployment/family';

/** What comes before each section's list in the file. */
const OPENINGS: Record<Section, string> = {
  facts: ',\n"facts":[',
  events: '\n],\n"events":[',
  entities: '\n],\n"graph":{\n"entities":[',
  relationships: '\n],\n"relationships":[',
};

async function* paged<Item>(read: (after: string) => Promise<LayerPage<Item>>): AsyncGenerator<Item[]> {
  for (let after: string | null = ''; after !== null;) {
    const page: LayerPage<Item> = await read(after);
    if (page.records.length > 0) yield page.records;
    after = page.next;
  }
}

async function layersOf(
  members: AgentHandle[],
  userId: string | null,
): Promise<{ client: StorageClient; layer: CoveredLayer }[]> {
  const layers = new Map<string, { client: StorageClient; layer: CoveredLayer }>();
  for (const { client, settings } of members) {
    for (const layer of await client.call('layersToExport', { agentId: settings.memory.agentId, userId })) {
      layers.set(`${client.id} ${layerIdOf(layer.graph)}`, { client, layer });
    }
  }
  return [...layers.values()];
}

/** All of one agent, or one user's part of the agent, its sub-agents and the graphs that they wrote to. */
async function* pagesOf(agent: AgentHandle, userId: string | null): AsyncGenerator<Page> {
  if (userId !== null) checkFamilyRuns(agent, 'the export would lack its memory');
  const members = userId === null ? [agent] : distinctFamilyOf(agent);
  for (const {
    client,
    settings: { memory },
  } of members) {
    for await (const records of paged((after) => client.call('exportFacts', { memory, userId, after })))
      yield { section: 'facts', records };
  }
  for (const {
    client,
    settings: { memory },
  } of members) {
    for await (const records of paged((after) => client.call('exportEvents', { memory, userId, after })))
      yield { section: 'events', records };
  }
  const layers = await layersOf(members, userId);
  const names = new Map<string, string>();
  for (const { client, layer } of layers) {
    for await (const records of paged((after) => client.call('exportEntities', { ...layer, after }))) {
      for (const { id, name } of records) names.set(id, name);
      yield { section: 'entities', records };
    }
  }
  for (const { client, layer } of layers) {
    for await (const found of paged((after) => client.call('exportRelationships', { ...layer, after }))) {
      // The graph may grow during an export. What is newer than its entities is left for the next one.
      const records = found.flatMap((record) => {
        const [source, target] = [names.get(record.sourceId), names.get(record.targetId)];
        return source === undefined || target === undefined ? [] : [{ ...record, source, target }];
      });
      yield { section: 'relationships', records };
    }
  }
}

function headerOf({ settings }: AgentHandle, userId: string | null): ExportHeader {
  return {
    format: EXPORT_FORMAT,
    version: EXPORT_VERSION,
    agentId: settings.memory.agentId,
    ...(userId !== null && { userId }),
  };
}

export async function exportMemory(
  agent: AgentHandle,
  userId: string | null,
  onProgress?: (progress: Progress) => void,
): Promise<MemoryExport> {
  const lists: Record<Section, unknown[]> = { facts: [], events: [], entities: [], relationships: [] };
  let done = 0;
  for await (const { section, records } of pagesOf(agent, userId)) {
    lists[section].push(...records);
    onProgress?.({ step: 'exporting', done: (done += records.length) });
  }
  const { facts, events, ...graph } = lists;
  return { ...headerOf(agent, userId), facts, events, graph } as MemoryExport;
}

/** The same export as JSON text, one record on a line. The first piece comes only once the database has answered. */
export async function* exportText(agent: AgentHandle, userId: string | null): AsyncGenerator<string> {
  let text = JSON.stringify(headerOf(agent, userId)).slice(0, -1);
  let opened = 0;
  let separator = '';
  function openUpTo(section: Section): void {
    for (const next of SECTIONS.slice(opened, SECTIONS.indexOf(section) + 1)) {
      text += OPENINGS[next];
      separator = '\n';
      opened += 1;
    }
  }
  for await (const { section, records } of pagesOf(agent, userId)) {
    openUpTo(section);
    for (const record of records) {
      text += separator + JSON.stringify(record);
      separator = ',\n';
    }
    yield text;
    text = '';
  }
  openUpTo('relationships');
  yield `${text}\n]}}\n`;
}
