import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { AgentHandle } from '../agent/agent-handle';
import { AgentError, messageOf } from '../common/agent-error';
import { groupBy } from '../common/collections';
import { addCounts } from '../lifecycle/counts';
import { NOTHING_IMPORTED, type SectionCounts } from '../lifecycle/transfer/export-format';
import type { Progress } from '../worker/protocol';

type Content = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

async function importFile(
  agent: AgentHandle,
  file: string,
  onProgress?: (progress: Progress) => void,
): Promise<SectionCounts> {
  const idOf = ({ settings }: AgentHandle): string => settings.memory.agentId;
  // The importing agent comes first, so its own id always means it.
  const running = [...groupBy([agent, ...agent.neighbours()], idOf).values()].flatMap((nodes) => nodes.slice(0, 1));
  const total = { ...NOTHING_IMPORTED };
  let inFile: string[] = [];
  for (const [client, here] of groupBy(running, (other) => other.client)) {
    const isHome = client === agent.client;
    if (!isHome && !here.some((other) => inFile.includes(idOf(other)))) continue;
    const agents = here.map(({ settings: { memory, exclusiveRelations } }) => ({ memory, exclusiveRelations }));
    const elsewhere = running.filter((other) => other.client !== client).map(idOf);
    const request = { file, importer: agent.settings.memory, agents, elsewhere, isHome };
    const { agentIds, added } = await client.call('applyExport', request, onProgress);
    inFile = agentIds;
    addCounts(total, added);
  }
  return total;
}

/** The content goes through a private temporary file, because it is read twice and may not fit in memory. */
export async function importMemory(
  agent: AgentHandle,
  content: Content,
  onProgress?: (progress: Progress) => void,
): Promise<SectionCounts> {
  let folder: string | undefined;
  try {
    folder = await mkdtemp(join(tmpdir(), 'agent-memory-import-'));
    const file = join(folder, 'export.json');
    await pipeline(content, createWriteStream(file));
    return await importFile(agent, file, onProgress);
  } catch (error) {
    if (error instanceof AgentError) throw error;
    throw new AgentError(
      'storage-error',
      `Nothing was imported: the export could not be written to ${tmpdir()} (${messageOf(error)}).`,
    );
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true });
  }
}
