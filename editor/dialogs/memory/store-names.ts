import { tableNameOf } from '../../../lib/storage/store-name';
import { MEMORY_PROPERTIES } from '../../../nodes/agent-memory/properties';
import { nodesOfType, textOf } from '../../canvas/flow-nodes';
import { areDifferentStorages } from '../../canvas/storage-identity';
import type { StoreKind } from './store-api';

export const STORE_KINDS = ['facts', 'events'] as const;
const DEFAULT_STORES: Record<StoreKind, string> = {
  facts: MEMORY_PROPERTIES.facts.value,
  events: MEMORY_PROPERTIES.events.value,
};

export function storeOf(memory: Red.Node, kind: StoreKind): string {
  return tableNameOf(textOf(memory[kind] ?? DEFAULT_STORES[kind]));
}

/** The editor's other memories that may be in the same database. Their stores need not exist yet. */
export function neighboursOf(memoryId: string, storageId: string): Red.Node[] {
  return nodesOfType('agent-memory').filter(
    ({ id, storage }) => id !== memoryId && !areDifferentStorages(storage, storageId),
  );
}

/** The default names, or the first numbered pair of which neither is taken. */
export function unusedNames(taken: string[]): Record<StoreKind, string> {
  for (let number = 1; ; number += 1) {
    const suffix = number === 1 ? '' : `_${number}`;
    const names = { facts: DEFAULT_STORES.facts + suffix, events: DEFAULT_STORES.events + suffix };
    if (!taken.includes(names.facts) && !taken.includes(names.events)) return names;
  }
}
