import type { CreateTableBuilder } from 'kysely';
import type { Engine } from './engine';
import type { Db } from './tables';

/** A "?" marks a column that may be null. */
export type ColumnType = 'sequence' | 'text' | 'text?' | 'integer' | 'integer?';

export function tableWith<C extends string>(
  engine: Engine,
  tx: Db,
  name: string,
  columns: Record<C, ColumnType>,
): CreateTableBuilder<string, C> {
  let table = tx.schema.createTable(name) as CreateTableBuilder<string, C>;
  for (const [column, type] of Object.entries(columns) as [C, ColumnType][]) {
    table =
      type === 'sequence'
        ? table.addColumn(column, ...engine.sequence)
        : table.addColumn(column, type.startsWith('text') ? engine.textType : 'bigint', (definition) =>
            type.endsWith('?') ? definition : definition.notNull(),
          );
  }
  return table;
}

export async function createIndex(tx: Db, name: string, table: string, columns: string[]): Promise<void> {
  await tx.schema.createIndex(name).on(table).columns(columns).execute();
}

/** Whose conversation a row belongs to. */
export const CALLER_COLUMNS = { agent_id: 'text', session_id: 'text', user_id: 'text?' } as const;
