import type { MemoryRef } from '../../lib/memory/memory-ref';
import type { MeaningModels } from '../../lib/model/meaning/meaning-models';
import { storeNameProblem, tableNameOf } from '../../lib/storage/store-name';
import type { StorageClient } from '../../lib/worker/storage-client';
import { type ConfigReader, invalidConfig } from '../common/config-reader';
import { MEMORY_PROPERTIES } from './properties';

export interface MemorySettings {
  stores: Omit<MemoryRef, 'agentId'>;
  retentionDays: number;
}

/** What an `agent-memory` node offers to its agents. */
export interface OpenMemory extends MemorySettings {
  client: StorageClient;
  meaningModels: MeaningModels;
}

function readStore(config: ConfigReader<typeof MEMORY_PROPERTIES>, property: 'facts' | 'events'): string {
  const name = config.text(property);
  const problem = storeNameProblem(name);
  if (problem) throw invalidConfig(`The memory's "${property}" store cannot be named "${name}". ${problem}`);
  return tableNameOf(name);
}

export function readMemorySettings(config: ConfigReader<typeof MEMORY_PROPERTIES>): MemorySettings {
  const factsStore = readStore(config, 'facts');
  const eventsStore = readStore(config, 'events');
  if (factsStore === eventsStore)
    throw invalidConfig(`Facts and Events cannot both use "${factsStore}". Choose two names.`);
  return {
    stores: {
      factsStore,
      eventsStore,
      scope: config.choice('scope'),
      redactSecrets: config.flag('redactSecrets'),
    },
    retentionDays: config.number('retentionDays'),
  };
}
