import { sql } from 'kysely';
import { type Db, TURN_STATES } from '../../storage/tables';
import type { EventBody } from '../events/event-types';
import { type Conversation, eventsTable } from '../memory-ref';

const LATEST_TURNS = 50;
export const DIGEST_CHARS = 16;
/** A request's digest is the first of its fields, so that it can be read without the message. */
const OPENING = '{"digest":"';

/** A stored turn that a chat client has sent again. */
export interface KnownTurn {
  runId: string;
  digest: string;
  time: string;
  /** Nothing was said in the session after it. */
  isLatest: boolean;
  isPaused: boolean;
}

/** Those of the session's latest turns that have one of these digests, newest first. */
export async function knownTurns(db: Db, { memory, audience }: Conversation, digests: string[]): Promise<KnownTurn[]> {
  const { sessionId, userId } = audience.history;
  const turns = await db
    .selectFrom('_am_turns')
    .select(['run_id as runId', 'time', 'state'])
    .where((eb) =>
      eb.and({
        store: memory.eventsStore,
        agent_id: memory.agentId,
        session_id: sessionId,
        ...(userId !== null && { user_id: userId }),
      }),
    )
    .where('state', 'in', TURN_STATES)
    .orderBy('position', 'desc')
    .limit(LATEST_TURNS)
    .execute();
  const runIds = turns.flatMap(({ runId, state }) => (state === 'cleared' ? [] : [runId]));
  if (runIds.length === 0) return [];
  const requests = await db
    .selectFrom(eventsTable(memory))
    .select(['run_id', sql<string>`substr(content, 1, ${sql.lit(OPENING.length + DIGEST_CHARS)})`.as('opening')])
    .where('run_id', 'in', runIds)
    .where('method', '=', 'agent.request')
    .execute();
  const digestByRun = new Map(requests.map(({ run_id, opening }) => [run_id, opening.replace(OPENING, '')]));
  const wanted = new Set(digests);
  return turns.flatMap(({ runId, time, state }, index) => {
    const digest = digestByRun.get(runId) ?? '';
    return wanted.has(digest) ? [{ runId, digest, time, isLatest: index === 0, isPaused: state === 'paused' }] : [];
  });
}

/** What followed a turn's request: the model's calls, the tools' results and the reply. */
export async function stepsOfTurn(db: Db, { memory }: Conversation, runId: string): Promise<EventBody[]> {
  const rows = await db
    .selectFrom(eventsTable(memory))
    .select(['seq', 'method', 'content'])
    .where('run_id', '=', runId)
    .where('method', 'in', ['model.call', 'tool.response', 'agent.response'])
    .execute();
  return rows
    .sort((a, b) => a.seq - b.seq)
    .map(({ method, content }) => ({ method, content: { ...JSON.parse(content), prompt: undefined } }) as EventBody);
}
