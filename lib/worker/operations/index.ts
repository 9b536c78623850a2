import type { Operation } from '../protocol';
import { storeOperations } from './store-operations';

/** Everything that the main thread may ask of a database. */
export const operations = {
  ...storeOperations,
} satisfies Record<string, Operation>;

export type Operations = typeof operations;
