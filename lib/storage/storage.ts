import { setImmediate } from 'node:timers/promises';
import { AgentError } from '../common/agent-error';
import type { Change, Engine, EngineOptions, StorageConfig } from './engine';
import { Leases } from './leases';
import { provisionStore } from './stores';
import type { StoreKind } from './tables';

const ANNOUNCE_AFTER_MS = 200;

/** An open database. */
export interface Storage extends Engine {
  readonly leases: Leases;
  /** Creates the store if it is missing; after the first success this costs nothing. */
  ensureStore(kind: StoreKind, name: string): Promise<void>;
  /** Call after a commit. Changes are gathered briefly, then reach the panels of every instance. */
  announce(change: Change): void;
  /** Call between the steps of long work, outside a transaction: lets turns through, and stops the work on close. */
  breathe(): Promise<void>;
  /** Throws once long work should stop. */
  checkOpen(): void;
}

export interface StorageOptions extends EngineOptions {
  onChange?: (change: Change) => void;
  /** Aborted when long work should stop at its next step. */
  closing?: AbortSignal;
}

async function openEngine(
  config: StorageConfig,
  options: EngineOptions,
  onChange: (change: Change) => void,
): Promise<Engine> {
  // Each driver is loaded on first use, so that nobody pays memory for the other.
  if (config.engine === 'sqlite') return (await import('./sqlite/sqlite-engine.js')).openSqlite(config.file, options);
  return (await import('./postgres/postgres-engine.js')).openPostgres(config.url, onChange);
}

export async function openStorage(config: StorageConfig, options: StorageOptions = {}): Promise<Storage> {
  const { onChange = () => {}, closing } = options;
  const engine = await openEngine(config, options, onChange);
  const leases = new Leases(engine);
  const ensured = new Set<string>();
  const changes = new Map<string, Change>();
  let announcement: NodeJS.Timeout | undefined;

  async function flushChanges(): Promise<void> {
    clearTimeout(announcement);
    const gathered = [...changes.values()];
    changes.clear();
    announcement = undefined;
    gathered.forEach(onChange);
    await engine.publish(gathered).catch(() => {}); // Other panels merely refresh later.
  }

  function checkOpen(): void {
    if (closing?.aborted) throw new AgentError('interrupted', 'The flow stopped before this ended. Run it again.');
  }

  return {
    ...engine,
    leases,
    async ensureStore(kind, name) {
      if (ensured.has(`${kind}:${name}`)) return;
      await provisionStore(engine, kind, name);
      ensured.add(`${kind}:${name}`);
    },
    announce(change) {
      changes.set(`${change.topic}:${change.agentId}`, change);
      announcement ??= setTimeout(() => void flushChanges(), ANNOUNCE_AFTER_MS);
    },
    async breathe() {
      await setImmediate();
      checkOpen();
    },
    checkOpen,
    async close() {
      await Promise.all([flushChanges(), leases.close()]);
      await engine.close();
    },
  };
}
