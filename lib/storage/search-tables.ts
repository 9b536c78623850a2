import type { Engine } from './engine';
import type { Db } from './tables';

export interface SearchTables {}

export async function createSearchTables(_engine: Engine, _tx: Db): Promise<void> {}
