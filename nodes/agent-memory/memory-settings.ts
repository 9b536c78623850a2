import type { MemoryRef } from '../../lib/memory/memory-ref';
import { storeNameProblem, tableNameOf } from '../../lib/storage/store-name';
import type { StorageClient } from '../../lib/worker/storage-client';
import { type ConfigReader, invalidConfig } from '../common/config-reader';

export interface MemorySettings {
  stores: Omit<MemoryRef, 'agentId'>;
  retentionDays: number;
}

/** What an `agent-memory` node offers to its agents. */
export interface OpenMemory extends MemorySettings {
  client: StorageClient;
}

function readStore(config: ConfigReader, property: string, fallback: string): string {
  const name = config.text(property, fallback);
  const problem = storeNameProblem(name);
  if (problem) throw invalidConfig(`The memory's "${property}" store cannot be named "${name}". ${problem}`);
  return tableNameOf(name);
}

export function readMemorySettings(config: ConfigReader): MemorySettings {
  const factsStore = readStore(config, 'facts', 'agent_facts');
  const eventsStore = readStore(config, 'events', 'agent_events');
  if (factsStore === eventsStore)
    throw invalidConfig(`Facts and Events cannot both use "${factsStore}". Choose two names.`);
  return {
    stores: {
      factsStore,
      eventsStore,
      scope: config.choice('scope', ['session', 'user']),
      redactSecrets: config.flag('redactSecrets', true),
    },
    retentionDays: config.number('retentionDays', 0, { min: 0 }),
  };
}
