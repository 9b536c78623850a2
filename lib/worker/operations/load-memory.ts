import { headOf } from '../../common/text';
import type { PastTurn } from '../../memory/history/history';
import { readSummary } from '../../memory/history/summary';
import { readWindow } from '../../memory/history/window';
import type { MemoryBlock, SourceName } from '../../memory/memory-block';
import type { MemoryQuery, Outdating, SourceQuery } from '../../memory/memory-source';
import type { Storage } from '../../storage/storage';
import { MEMORY_SOURCES } from '../memory-sources';

const RECENT_TURNS = 2;
const RECENT_CHARS_PER_MESSAGE = 1_000;
/** For a longer message each source takes a while, so other turns pass in between. */
const LONG_QUERY_CHARS = 2_000;

export interface TurnMemory {
  history: PastTurn[];
  recentText: string;
  blocks: MemoryBlock[];
}

function recentTextOf(history: PastTurn[]): string {
  return history
    .slice(-RECENT_TURNS)
    .flatMap(({ events }) => events)
    .flatMap(({ content }) => ('text' in content ? [headOf(content.text, RECENT_CHARS_PER_MESSAGE)] : []))
    .join('\n');
}

export async function loadBlocks(storage: Storage, query: SourceQuery): Promise<MemoryBlock[]> {
  const blocks: MemoryBlock[] = [];
  for (const [order, { name, label, priority, followsMessage, supply }] of MEMORY_SOURCES.entries()) {
    if (!query.sources.includes(name)) continue;
    if (query.query.length > LONG_QUERY_CHARS) await storage.breathe();
    const supplied = await supply(storage, query);
    if (supplied) blocks.push({ source: name, order, label, priority, followsMessage, ...supplied });
  }
  return blocks;
}

/** Reads the sources again that `cause` has outdated. */
export async function reloadBlocks(
  storage: Storage,
  { cause, ...query }: SourceQuery & { cause: Outdating },
): Promise<{ sources: SourceName[]; blocks: MemoryBlock[] }> {
  const outdated = MEMORY_SOURCES.filter(
    ({ name, outdatedBy }) => outdatedBy === cause && query.sources.includes(name),
  );
  const sources = outdated.map(({ name }) => name);
  return { sources, blocks: await loadBlocks(storage, { ...query, sources }) };
}

export async function loadMemory(storage: Storage, query: MemoryQuery): Promise<TurnMemory> {
  const { memory, audience } = query;
  // Read before the summary's text: if a newer summary lands in between, turns are told twice and none is lost.
  const after = query.sources.includes('summary') ? (await readSummary(storage.db, memory, audience)).position : 0;
  const history = await readWindow(storage.db, memory, audience, query.history, after);
  const recentText = recentTextOf(history);
  const visibleRunIds = history.map(({ runId }) => runId);
  return { history, recentText, blocks: await loadBlocks(storage, { ...query, recentText, visibleRunIds }) };
}
