import { batchesOf } from '../../common/batches';
import type { EventContents, NewEvent } from '../../memory/events/event-types';
import { eventsOf, listEvents } from '../../memory/events/events';
import type { Fact, FactInput } from '../../memory/facts/fact-rules';
import { checkFacts, deleteFact, getFact, listFacts, setFacts } from '../../memory/facts/facts';
import { type GroupFact, readGroupFacts } from '../../memory/facts/group-facts';
import { clearOldestTurns } from '../../memory/history/clear-oldest-turns';
import { historyTurns, readTurns } from '../../memory/history/history';
import { deleteSummary } from '../../memory/history/summary';
import { type Conversation, eventsTable, type MemoryRef } from '../../memory/memory-ref';
import {
  abandonRun,
  answerReview,
  claimDueRuns,
  listPausedTurns,
  listReviews,
  refuseOrphans,
  type ReviewAnswer,
} from '../../memory/reviews/reviews';
import type { Lease } from '../../storage/leases';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { record } from './record';
import { type FollowUp, queueFollowUp } from './turn-operations';

const MAX_KEYS_IN_EVENT = 20;

/** `turn` is set when the model makes the change: it then needs the turn's lease, and joins the turn's trace. */
export type FactChange = Conversation & { turn?: { lease: Lease; runId: string } };

type FactKey = { key: string; forGroup?: boolean };

function changeFacts<T>(
  storage: Storage,
  change: FactChange,
  content: { keys: string[]; deleted?: true },
  work: (tx: Db) => Promise<T>,
): Promise<T> {
  return storage.transaction(async (tx) => {
    if (change.turn) await storage.leases.check(tx, change.turn.lease);
    const result = await work(tx);
    const events = eventsOf(change.audience.caller, change.turn?.runId ?? null, [{ method: 'memory.write', content }]);
    if (result) await record(storage, tx, change, events);
    return result;
  });
}

/** Messages of one session, as events. */
export interface AddedMessages extends Conversation {
  events: NewEvent[];
  followUp: FollowUp;
  /** Some of the events may be stored already. */
  hasGivenIds: boolean;
}

async function withoutStored(tx: Db, added: AddedMessages): Promise<AddedMessages> {
  const stored = new Set<string>();
  for (const ids of batchesOf(
    added.events.flatMap(({ id }) => id ?? []),
    500,
  )) {
    for (const { id } of await tx.selectFrom(eventsTable(added.memory)).select('id').where('id', 'in', ids).execute())
      stored.add(id);
  }
  const events = added.events.filter(({ id }) => !stored.has(id ?? ''));
  const runIds = new Set(events.map(({ runId }) => runId));
  return {
    ...added,
    events,
    followUp: { ...added.followUp, jobs: added.followUp.jobs.filter(({ runId }) => runIds.has(runId)) },
  };
}

/** A flow often adds a question and its answer in two steps. They still make one turn. */
async function joinOpenTurn(tx: Db, { memory, audience, events }: AddedMessages): Promise<NewEvent[]> {
  const [first] = events;
  if (first?.method !== 'agent.response') return events;
  const last = await historyTurns(tx, memory, audience, 0).orderBy('position', 'desc').limit(1).executeTakeFirst();
  const [turn] = last?.messages === 1 ? await readTurns(tx, memory, [last.runId]) : [];
  const request = turn?.events[0];
  if (!turn || request?.method !== 'agent.request' || !request.content.imported) return events;
  const own = await historyTurns(tx, memory, audience, 0)
    .where('run_id', '=', turn.runId)
    .where('user_id', audience.caller.userId === null ? 'is' : '=', audience.caller.userId)
    .executeTakeFirst();
  return own ? events.map((event) => (event.runId === first.runId ? { ...event, runId: turn.runId } : event)) : events;
}

export const memoryOperations = {
  async setFacts(storage: Storage, change: FactChange & { facts: FactInput[] }): Promise<Fact[]> {
    const keys = change.facts.slice(0, MAX_KEYS_IN_EVENT).map((fact) => fact.key);
    const owned = await checkFacts(change, change.facts);
    return changeFacts(storage, change, { keys }, (tx) => setFacts(storage, tx, change, owned));
  },

  deleteFact: (storage: Storage, change: FactChange & FactKey): Promise<boolean> =>
    changeFacts(storage, change, { keys: [change.key], deleted: true }, (tx) =>
      deleteFact(tx, change.memory, change.audience, change.key, change.forGroup),
    ),

  getFact: (storage: Storage, { memory, audience, key, forGroup }: Conversation & FactKey): Promise<Fact | null> =>
    getFact(storage.db, memory, audience, key, forGroup),

  listFacts,

  groupFacts: (storage: Storage, { memory, audience, key }: Conversation & { key?: string }): Promise<GroupFact[]> =>
    readGroupFacts(storage.db, memory, audience, { key }),

  listEvents,

  /** All sessions or none. The events carry their ids. Returns how many were new. */
  addMessages: (storage: Storage, { sessions }: { memory: MemoryRef; sessions: AddedMessages[] }): Promise<number> =>
    storage.transaction(async (tx) => {
      let stored = 0;
      for (const session of sessions) {
        const fresh = session.hasGivenIds ? await withoutStored(tx, session) : session;
        if (fresh.events.length === 0) continue;
        stored += (await record(storage, tx, fresh, await joinOpenTurn(tx, fresh))).length;
        await queueFollowUp(storage, tx, fresh, fresh.followUp);
      }
      return stored;
    }),

  async clearHistory(storage: Storage, conversation: Conversation): Promise<void> {
    const { memory, audience } = conversation;
    await clearOldestTurns(storage, conversation);
    await storage.transaction(async (tx) => {
      await deleteSummary(tx, memory, audience);
      await record(
        storage,
        tx,
        conversation,
        eventsOf(audience.caller, null, [{ method: 'history.clear', content: { scope: memory.scope } }]),
      );
    });
    await storage.textIndex.afterRemoval(storage.breathe);
  },

  listReviews: (storage: Storage, { agentId, id }: { agentId: string; id?: string }) =>
    listReviews(storage, agentId, id),

  answerReview: (storage: Storage, { memory, answer }: { memory: MemoryRef; answer: ReviewAnswer }) =>
    answerReview(storage, memory, answer),

  abandonRun: (
    storage: Storage,
    { memory, audience, runId, error }: Conversation & { runId: string; error: EventContents['agent.error'] },
  ) => abandonRun(storage, memory, { ...audience.caller, runId }, error),

  listPausedTurns,
  refuseOrphans,

  claimDueRuns: (storage: Storage, { memory }: { memory: MemoryRef }) => claimDueRuns(storage, memory),
};
