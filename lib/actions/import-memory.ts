import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { AgentHandle } from '../agent/agent-handle';
import { asPendingWrite } from '../agent/pending-writes';
import { AgentError, messageOf } from '../common/agent-error';
import { groupBy } from '../common/collections';
import { addCounts } from '../lifecycle/counts';
import type { Importer } from '../lifecycle/importers/import-plan';
import type { ImportPreview, ImportResult } from '../lifecycle/importers/import-report';
import { type Part, unreadWarnings } from '../lifecycle/importers/unread-warnings';
import { NOTHING_IMPORTED } from '../lifecycle/transfer/export-format';
import type { Progress } from '../worker/protocol';

type Content = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

/** The ids say whose the things in another program's file are. This package's own export says that itself. */
type Whose = Pick<Importer, 'givenIds' | 'learn'>;

const NOBODY: Whose = { givenIds: () => ({ sessionId: null, userId: null }) };

function warningsOf({ settings }: AgentHandle, parts: Part[]): string[] {
  return unreadWarnings(parts, { ...settings, scope: settings.memory.scope });
}

async function importExport(
  agent: AgentHandle,
  file: string,
  onProgress?: (progress: Progress) => void,
): Promise<ImportResult> {
  const idOf = ({ settings }: AgentHandle): string => settings.memory.agentId;
  // The importing agent comes first, so its own id always means it.
  const running = [...groupBy([agent, ...agent.neighbours()], idOf).values()].flatMap((nodes) => nodes.slice(0, 1));
  const total = { ...NOTHING_IMPORTED };
  let inFile: string[] = [];
  let warnings: string[] = [];
  for (const [client, here] of groupBy(running, (other) => other.client)) {
    const isHome = client === agent.client;
    if (!isHome && !here.some((other) => inFile.includes(idOf(other)))) continue;
    const agents = here.map(({ settings: { memory, exclusiveRelations } }) => ({ memory, exclusiveRelations }));
    const elsewhere = running.filter((other) => other.client !== client).map(idOf);
    const request = { file, importer: agent.settings.memory, agents, elsewhere, isHome };
    const { agentIds, added, parts } = await client.call('applyExport', request, onProgress);
    inFile = agentIds;
    warnings = warningsOf(agent, parts);
    addCounts(total, added);
  }
  return { ...total, ...(warnings.length > 0 && { warnings }) };
}

async function previewExport(agent: AgentHandle, file: string): Promise<ImportPreview> {
  const request = { file, importer: agent.settings.memory, agents: [], elsewhere: [], isHome: true, isPreview: true };
  const { found, parts } = await agent.client.call('applyExport', request);
  return { format: 'export', found, skipped: [], ignored: [], warnings: warningsOf(agent, parts) };
}

function unwritable(error: unknown): never {
  if (error instanceof AgentError) throw error;
  throw new AgentError(
    'storage-error',
    `Nothing was imported: the export could not be written to ${tmpdir()} (${messageOf(error)}).`,
  );
}

/** The content goes through a private temporary file, because it is read twice and may not fit in memory. */
async function throughFile<T>(content: Content, use: (file: string, isForeign: boolean) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'agent-memory-import-')).catch(unwritable);
  try {
    const file = join(folder, 'export.json');
    await pipeline(content, createWriteStream(file)).catch(unwritable);
    const { isForeign } = await import('../lifecycle/importers/recognise.js');
    return await use(file, await isForeign(file));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Takes this package's export or another program's file, which it tells by the content. */
export function importMemory(
  agent: AgentHandle,
  content: Content,
  onProgress?: (progress: Progress) => void,
  whose = NOBODY,
): Promise<ImportResult> {
  return throughFile(content, async (file, isForeign) => {
    if (!isForeign) return asPendingWrite('any agent', 'import', importExport(agent, file, onProgress));
    const { importForeign } = await import('../lifecycle/importers/import-foreign.js');
    return asPendingWrite(agent, 'import', importForeign({ ...whose, agent, onProgress }, file));
  });
}

/** Checks the content as `importMemory` does, and stores nothing. */
export function previewImport(agent: AgentHandle, content: Content, whose: Whose): Promise<ImportPreview> {
  return throughFile(content, async (file, isForeign) => {
    if (!isForeign) return previewExport(agent, file);
    const { previewForeign } = await import('../lifecycle/importers/import-foreign.js');
    return previewForeign({ ...whose, agent }, file);
  });
}
