import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { MemoryRef } from '../lib/memory/memory-ref';
import type { StorageConfig } from '../lib/storage/engine';
import { openStorage, type Storage } from '../lib/storage/storage';
import { execute, freshDatabaseUrl } from './postgres';

const serverUrl = process.env.AGENT_TEST_POSTGRES_URL;
const spareUrls: string[] = [];
const folders: string[] = [];
process.once('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** The engine under test: the same suites run once on each. */
export const ENGINE = serverUrl ? 'postgres' : 'sqlite';

/** A folder that is removed when the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'agent-memory-'));
  folders.push(folder);
  return folder;
}

/** An empty database on the engine under test. */
export async function freshStorageConfig(): Promise<StorageConfig> {
  if (!serverUrl) return { engine: 'sqlite', file: join(scratchFolder(), 'memory.sqlite') };
  const url = spareUrls.pop();
  if (url) await execute(url, 'DROP SCHEMA public CASCADE; CREATE SCHEMA public');
  return { engine: 'postgres', url: url ?? (await freshDatabaseUrl(serverUrl)) };
}

/** For a database that nobody uses any more. PostgreSQL empties one in a quarter of the time it takes to create one. */
export function recycleStorage(config: StorageConfig): void {
  if (config.engine === 'postgres') spareUrls.push(config.url);
}

export function testMemory(overrides: Partial<MemoryRef> = {}): MemoryRef {
  const stores = { factsStore: 'agent_facts', eventsStore: 'agent_events' };
  return { agentId: 'agent', scope: 'session', redactSecrets: true, ...stores, ...overrides };
}

/** Opens a database in this thread, with the stores of `testMemory()`. The caller closes it. */
export async function openTestStorage(config?: StorageConfig): Promise<Storage> {
  const storage = await openStorage(config ?? (await freshStorageConfig()));
  await storage.ensureStore('facts', 'agent_facts');
  await storage.ensureStore('events', 'agent_events');
  return storage;
}
