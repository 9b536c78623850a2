import type { Engine } from './engine';
import type { Db } from './tables';

export interface GraphTables {}

export async function createGraphTables(_engine: Engine, _tx: Db): Promise<void> {}
