// Migrations use these and no live code, so that what a released one makes can never change.
import { type CreateTableBuilder, sql } from 'kysely';
import type { Engine } from '../../engine';
import type { Db } from '../../tables';

/** A "?" marks a column that may be null. */
type ColumnType = 'sequence' | 'text' | 'text?' | 'integer' | 'integer?';

export function tableWith<C extends string>(
  engine: Engine,
  tx: Db,
  name: string,
  columns: Record<C, ColumnType>,
): CreateTableBuilder<string, C> {
  const text = engine.kind === 'sqlite' ? sql`text` : sql`text collate "C"`;
  let table = tx.schema.createTable(name) as CreateTableBuilder<string, C>;
  for (const [column, type] of Object.entries(columns) as [C, ColumnType][]) {
    table =
      type === 'sequence'
        ? engine.kind === 'sqlite'
          ? table.addColumn(column, 'integer', (definition) => definition.primaryKey())
          : table.addColumn(column, 'bigint', (definition) => definition.generatedAlwaysAsIdentity().primaryKey())
        : table.addColumn(column, type.startsWith('text') ? text : 'bigint', (definition) =>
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

/** For a narrow table that is only read by its primary key: SQLite then stores the key once, not twice. */
export function clustered<C extends string>(
  engine: Engine,
  table: CreateTableBuilder<string, C>,
): CreateTableBuilder<string, C> {
  return engine.kind === 'sqlite' ? table.modifyEnd(sql`without rowid`) : table;
}
