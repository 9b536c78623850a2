import { sql } from 'kysely';
import type { Caller } from '../../common/ids';
import { localDay } from '../../common/local-day';
import { prepared } from '../../storage/prepared';
import type { Db, Tables } from '../../storage/tables';
import type { CallUsage, EventContents } from '../events/event-types';

export interface UsageQuery {
  agentId: string;
  /** Days, both included. */
  from?: string;
  to?: string;
  userId?: string;
}

export interface DailyUsage extends Required<CallUsage> {
  day: string;
  userId: string | null;
  model: string;
  purpose: string;
  calls: number;
}

const addCall = prepared((db, row: Tables['_am_usage']) =>
  db
    .insertInto('_am_usage')
    .values(row)
    .onConflict((conflict) =>
      conflict.columns(['agent_id', 'user_id', 'day', 'session_id', 'model', 'purpose']).doUpdateSet({
        calls: sql`_am_usage.calls + excluded.calls`,
        input_tokens: sql`_am_usage.input_tokens + excluded.input_tokens`,
        output_tokens: sql`_am_usage.output_tokens + excluded.output_tokens`,
        cached_tokens: sql`_am_usage.cached_tokens + excluded.cached_tokens`,
      }),
    ),
);

/** Apart from the events, which retention deletes and which would have to be read one by one. */
export async function addDailyUsage(
  tx: Db,
  agentId: string,
  caller: Caller,
  calls: EventContents['model.call'][],
): Promise<void> {
  const day = localDay(new Date());
  for (const { model, purpose, usage } of calls) {
    await addCall(tx, {
      agent_id: agentId,
      user_id: caller.userId ?? '',
      day,
      session_id: caller.sessionId,
      model,
      purpose,
      calls: 1,
      input_tokens: Math.round(usage.inputTokens),
      output_tokens: Math.round(usage.outputTokens),
      cached_tokens: Math.round(usage.cachedTokens ?? 0),
    });
  }
}

/** Of the caller's user in all sessions, or with no user of the session. */
export async function tokensUsed(db: Db, agentId: string, { userId, sessionId }: Caller, day: string): Promise<number> {
  const { tokens } = await db
    .selectFrom('_am_usage')
    .select(sql<number>`coalesce(sum(input_tokens + output_tokens), 0)`.as('tokens'))
    .where((eb) =>
      eb.and({ agent_id: agentId, user_id: userId ?? '', day, ...(userId === null && { session_id: sessionId }) }),
    )
    .executeTakeFirstOrThrow();
  return tokens;
}

export async function listUsage(db: Db, { agentId, from, to, userId }: UsageQuery): Promise<DailyUsage[]> {
  const rows = await db
    .selectFrom('_am_usage')
    .select(['day', 'user_id as userId', 'model', 'purpose'])
    .select(({ fn }) => [
      fn.sum<number>('calls').as('calls'),
      fn.sum<number>('input_tokens').as('inputTokens'),
      fn.sum<number>('output_tokens').as('outputTokens'),
      fn.sum<number>('cached_tokens').as('cachedTokens'),
    ])
    .where((eb) => eb.and({ agent_id: agentId, ...(userId !== undefined && { user_id: userId }) }))
    .where('day', '>=', from ?? '')
    .where('day', '<=', to ?? '9999-12-31')
    .groupBy(['day', 'user_id', 'model', 'purpose'])
    .execute();
  return rows.map((row) => ({ ...row, userId: row.userId || null, totalTokens: row.inputTokens + row.outputTokens }));
}
