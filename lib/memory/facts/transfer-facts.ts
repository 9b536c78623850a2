import { sql } from 'kysely';
import { AgentError } from '../../common/agent-error';
import { groupBy } from '../../common/collections';
import { isRecord, type Json, stringifyChecked } from '../../common/json';
import { checkLength, formatCount, LIMITS } from '../../common/limits';
import { maskJson } from '../../common/secrets';
import { bytesOf, oneStepOf } from '../../storage/one-step';
import { NAME, object, orNull, TIME, WHOSE } from '../../storage/record-schema';
import type { Storage } from '../../storage/storage';
import {
  type ExportPage,
  type ExportSource,
  type SectionImport,
  type Subject,
  type Transfer,
} from '../../storage/stored-kind';
import type { Db, FactRow } from '../../storage/tables';
import { audienceOf } from '../audience';
import { byAnother } from '../events/by-another';
import { historyTurns } from '../history/history';
import { hasTurn } from '../history/turn-index';
import { eventsTable, factsTable, type MemoryRef, type Scope } from '../memory-ref';
import { SUMMARY_KEY, USAGE_KEY } from './fact-rules';
import { toFact } from './facts';
import { IN_GROUP } from './in-group';

const FACTS_PER_PAGE = 200;

export interface ExportedFact {
  agentId: string;
  scope: Scope;
  sessionId: string | null;
  userId: string | null;
  key: string;
  kind: string;
  value: Json;
  updatedAt: string;
  writtenBy: string | null;
}

const SCHEMA = object({
  ...WHOSE,
  scope: { enum: ['session', 'user'] },
  key: NAME,
  kind: NAME,
  value: {},
  updatedAt: TIME,
  writtenBy: orNull(NAME),
});

async function readPage(
  db: Db,
  memory: MemoryRef,
  { userId, sessionId }: Subject,
  after?: FactRow,
): Promise<FactRow[]> {
  const [facts, events] = [factsTable(memory), sql.id(eventsTable(memory))];
  const last = after ? [after.scope, after.session_id, after.user_id, after.key] : [];
  const inSession = sql`from ${events} where agent_id = ${memory.agentId} and session_id = ${sql.ref(`${facts}.session_id`)}`;
  const isTheirs = sql<boolean>`(user_id = ${userId} or written_by = ${userId} or (scope = 'session' and user_id = ''
    and not ${IN_GROUP}
    and session_id in (select session_id from ${events} where agent_id = ${memory.agentId} and user_id = ${userId})
    and not exists (select 1 ${inSession} and ${byAnother(userId)})))`;
  const rows = await db
    .selectFrom(facts)
    .selectAll()
    .select(bytesOf('value'))
    .where('agent_id', '=', memory.agentId)
    .$if(sessionId !== null, (query) => query.where((eb) => eb.and({ scope: 'session', session_id: sessionId ?? '' })))
    .$if(userId !== null, (query) => query.where(isTheirs))
    .$if(after !== undefined, (query) =>
      query.where(sql<boolean>`(scope, session_id, user_id, key) > (${sql.join(last)})`),
    )
    .orderBy(sql`scope, session_id, user_id, key`)
    .limit(FACTS_PER_PAGE)
    .execute();
  return oneStepOf(rows);
}

function toRecord(row: FactRow): ExportedFact {
  return {
    agentId: row.agent_id,
    scope: row.scope,
    sessionId: row.session_id || null,
    userId: row.user_id || null,
    ...toFact(row),
    updatedAt: row.updated_at,
    writtenBy: row.written_by,
  };
}

async function* exportFacts({ storage: { db }, memories, ...subject }: ExportSource): AsyncGenerator<ExportPage> {
  for (const memory of memories) {
    let rows = await readPage(db, memory, subject);
    for (; rows.length > 0; rows = await readPage(db, memory, subject, rows.at(-1)))
      yield { path: 'facts', records: rows.map(toRecord) };
  }
}

/** A summary stands for all turns before its last, so it would hide those that the session has here and it never saw. */
async function wouldHideTurns(
  tx: Db,
  memory: MemoryRef,
  { key, value, sessionId, userId }: ExportedFact,
): Promise<boolean> {
  if (key !== SUMMARY_KEY || sessionId === null || !isRecord(value)) return false;
  const turns = historyTurns(tx, memory, audienceOf({ scope: 'user' }, { sessionId, userId }), 0);
  return (
    (await turns.limit(1).executeTakeFirst()) !== undefined && !(await hasTurn(tx, memory, String(value.throughRunId)))
  );
}

/** Of two values for one key, the newer stays. Returns how many were added or replaced. */
async function importFacts(tx: Db, memory: MemoryRef, given: ExportedFact[]): Promise<number> {
  const facts: ExportedFact[] = [];
  for (const fact of given) if (!(await wouldHideTurns(tx, memory, fact))) facts.push(fact);
  if (facts.length === 0) return 0;
  const table = factsTable(memory);
  const latest = groupBy(facts, ({ scope, sessionId, userId, key }) => JSON.stringify([scope, sessionId, userId, key]));
  const rows = [...latest.values()]
    .flatMap((alike) => alike.slice(-1))
    .map((fact) => ({
      agent_id: memory.agentId,
      scope: fact.scope,
      session_id: fact.sessionId ?? '',
      user_id: fact.userId ?? '',
      key: fact.key,
      kind: fact.kind,
      value: JSON.stringify(memory.redactSecrets ? maskJson(fact.value) : fact.value),
      updated_at: fact.updatedAt,
      written: Date.parse(fact.updatedAt) * 1000,
      written_by: fact.writtenBy,
    }));
  const replaced = (['kind', 'value', 'updated_at', 'written', 'written_by'] as const).map((column) => [
    column,
    sql.ref(`excluded.${column}`),
  ]);
  const { numInsertedOrUpdatedRows } = await tx
    .insertInto(table)
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .columns(['agent_id', 'scope', 'session_id', 'user_id', 'key'])
        .doUpdateSet(Object.fromEntries(replaced) as object)
        .whereRef(`${table}.updated_at`, '<', 'excluded.updated_at'),
    )
    .executeTakeFirst();
  return Number(numInsertedOrUpdatedRows);
}

function beginImport(storage: Storage): SectionImport<ExportedFact> {
  const factsByOwner = new Map<string, number>();
  return {
    check(fact, place) {
      const { agentId, scope, sessionId, userId, key } = fact;
      if (scope === 'user' ? userId === null || sessionId !== null : sessionId === null) {
        throw new AgentError('invalid-input', `${place} has ids that do not fit its scope "${scope}".`);
      }
      if (key === SUMMARY_KEY || key === USAGE_KEY) return;
      checkLength(`${place}.value, as JSON,`, stringifyChecked(`${place}.value`, fact.value), LIMITS.valueChars);
      const owner = JSON.stringify([agentId, scope, sessionId, userId]);
      const count = (factsByOwner.get(owner) ?? 0) + 1;
      factsByOwner.set(owner, count);
      if (count > LIMITS.factsInScope) {
        throw new AgentError(
          'limit-exceeded',
          `${place} is past the limit of ${formatCount(LIMITS.factsInScope)} facts for one session or user.`,
        );
      }
    },
    adopt(fact, { own, idOf }) {
      const { key, value } = fact;
      if (key !== SUMMARY_KEY || !isRecord(value) || typeof value.throughRunId !== 'string') return own(fact);
      return { ...own(fact), value: { ...value, throughRunId: idOf(fact, value.throughRunId) } };
    },
    apply: (facts, { memory }) => storage.transaction((tx) => importFacts(tx, memory, facts)),
  };
}

export const factsTransfer: Transfer = {
  sections: [{ path: 'facts', schema: SCHEMA, isRequired: true }],
  export: exportFacts,
  import: (storage) => ({ facts: beginImport(storage) }),
};
