import { type RawBuilder, sql } from 'kysely';
import { DAY_MS } from '../../common/parse-time';
import type { UsageRow } from '../../storage/job-tables';
import { NAME, object, TEXT, WHOSE } from '../../storage/record-schema';
import { columnsOf, type ExportPage, type ExportSource, type StoredKind } from '../../storage/stored-kind';
import type { Db } from '../../storage/tables';

const ROWS_PER_PAGE = 500;
const KEY = ['agent_id', 'user_id', 'day', 'session_id', 'model', 'purpose'] as const;
const COUNTERS = ['calls', 'input_tokens', 'output_tokens', 'cached_tokens'] as const;
const COUNT = { type: 'integer', minimum: 0, maximum: Number.MAX_SAFE_INTEGER };
const DAY = { description: 'a day, such as 2025-03-04', type: 'string', pattern: '^\\d{4}-\\d\\d-\\d\\d$' };

type ExportedUsage = ReturnType<typeof toRecord>;

function toRecord(
  row: UsageRow,
): Record<'agentId' | 'day' | 'model' | 'purpose', string> &
  Record<'userId' | 'sessionId', string | null> &
  Record<'calls' | 'inputTokens' | 'outputTokens' | 'cachedTokens', number> {
  const { day, model, purpose, calls } = row;
  const whose = { agentId: row.agent_id, userId: row.user_id || null, sessionId: row.session_id || null };
  const tokens = { inputTokens: row.input_tokens, outputTokens: row.output_tokens, cachedTokens: row.cached_tokens };
  return { ...whose, day, model, purpose, calls, ...tokens };
}

function toRow(record: ExportedUsage): UsageRow {
  const { day, model, purpose, calls } = record;
  const whose = { agent_id: record.agentId, user_id: record.userId ?? '', session_id: record.sessionId ?? '' };
  const tokens = { input_tokens: record.inputTokens, output_tokens: record.outputTokens };
  return { ...whose, day, model, purpose, calls, ...tokens, cached_tokens: record.cachedTokens };
}

/** Adds a row to the one with its key, or with `replace` keeps the one that has more calls. Returns 1 if that wrote. */
async function put(tx: Db, row: UsageRow, mode: 'add' | 'replace'): Promise<number> {
  const merged = (counter: string): RawBuilder<number> =>
    sql.raw(mode === 'add' ? `_am_usage.${counter} + excluded.${counter}` : `excluded.${counter}`);
  const { numInsertedOrUpdatedRows } = await tx
    .insertInto('_am_usage')
    .values(row)
    .onConflict((conflict) =>
      conflict
        .columns(KEY)
        .doUpdateSet(Object.fromEntries(COUNTERS.map((counter) => [counter, merged(counter)])))
        .where(sql<boolean>`${sql.lit(mode === 'add')} or _am_usage.calls < excluded.calls`),
    )
    .executeTakeFirst();
  return Number(numInsertedOrUpdatedRows);
}

async function* exportUsage({ storage, memories, ...subject }: ExportSource): AsyncGenerator<ExportPage> {
  const key = sql.raw(KEY.join(', '));
  for (const { agentId } of memories) {
    const all = storage.db
      .selectFrom('_am_usage')
      .selectAll()
      .where((eb) => eb.and({ agent_id: agentId, ...columnsOf(subject) }))
      .orderBy(key)
      .limit(ROWS_PER_PAGE);
    for (let rows = await all.execute(); rows.length > 0;) {
      yield { path: 'usage', records: rows.map(toRecord) };
      const last = KEY.map((column) => rows.at(-1)?.[column]);
      rows = await all.where(sql<boolean>`(${key}) > (${sql.join(last)})`).execute();
    }
  }
}

/** Token counts. They hold no text, so forgetting single turns leaves them alone. */
export const storedUsage: StoredKind = {
  tables: ['_am_usage'],

  erase: ({ storage, memory }, subject) =>
    storage.transaction(async (tx) => {
      const removal = tx
        .deleteFrom('_am_usage')
        .where((eb) => eb.and({ agent_id: memory.agentId, ...columnsOf(subject) }));
      if (subject.sessionId === null) return void (await removal.execute());
      // The tokens still count against their user's limit, but no longer name the session.
      for (const row of await removal.returningAll().execute())
        if (row.user_id !== '') await put(tx, { ...row, session_id: '' }, 'add');
    }),

  async expire({ storage, memory, cutoff }) {
    // A day earlier, because days are local: in no zone is that today, whose rows the limit needs.
    const day = new Date(Date.parse(cutoff) - DAY_MS).toISOString().slice(0, 10);
    await storage.db.deleteFrom('_am_usage').where('agent_id', '=', memory.agentId).where('day', '<', day).execute();
  },

  transfer: {
    sections: [
      {
        path: 'usage',
        schema: object({
          ...WHOSE,
          day: DAY,
          model: { ...TEXT, maxLength: 1_000 },
          purpose: NAME,
          calls: COUNT,
          inputTokens: COUNT,
          outputTokens: COUNT,
          cachedTokens: COUNT,
        }),
      },
    ],
    export: exportUsage,
    import: (storage) => ({
      usage: {
        apply: (records: ExportedUsage[]) =>
          storage.transaction(async (tx) => {
            let added = 0;
            for (const record of records) added += await put(tx, toRow(record), 'replace');
            return added;
          }),
      },
    }),
  },
};
