import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import { columnsOf, type Erasure, type StoredKind } from '../../storage/stored-kind';
import type { Tables } from '../../storage/tables';

type Filter = (eb: ExpressionBuilder<Tables, '_am_reviews' | '_am_paused_runs'>) => Expression<SqlBool>;

function eraseWhere({ storage, memory, count }: Erasure, filter: Filter): Promise<void> {
  return storage.transaction(async (tx) => {
    for (const table of ['_am_reviews', '_am_paused_runs'] as const) {
      const removal = tx.deleteFrom(table).where('agent_id', '=', memory.agentId).where(filter);
      const { numDeletedRows } = await removal.executeTakeFirst();
      if (table === '_am_reviews') count('reviews', numDeletedRows);
    }
  });
}

/** A review ends by its own time limit, and is not exported: it belongs to the flows that wait for it. */
export const storedReviews: StoredKind = {
  tables: ['_am_reviews', '_am_paused_runs'],
  erase: (erasure, subject) => eraseWhere(erasure, (eb) => eb.and(columnsOf(subject))),
  eraseTurns: (erasure, runIds) => eraseWhere(erasure, (eb) => eb('run_id', 'in', runIds)),
};
