import type { EventContents, MemoryEvent, NewEvent } from '../../memory/events/event-types';
import { type EventQuery, eventsOf, listEvents } from '../../memory/events/events';
import type { Fact, FactInput } from '../../memory/facts/fact-rules';
import { deleteFact, getFact, listFacts, setFacts } from '../../memory/facts/facts';
import { historyTurns, readTurns } from '../../memory/history/history';
import { deleteSummary } from '../../memory/history/summary';
import type { Conversation, MemoryRef } from '../../memory/memory-ref';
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
  setFacts(storage: Storage, change: FactChange & { facts: FactInput[] }): Promise<Fact[]> {
    const keys = change.facts.slice(0, MAX_KEYS_IN_EVENT).map((fact) => fact.key);
    return changeFacts(storage, change, { keys }, (tx) =>
      setFacts(storage, tx, change.memory, change.audience, change.facts),
    );
  },

  deleteFact: (storage: Storage, change: FactChange & { key: string }): Promise<boolean> =>
    changeFacts(storage, change, { keys: [change.key], deleted: true }, (tx) =>
      deleteFact(tx, change.memory, change.audience, change.key),
    ),

  getFact: (storage: Storage, { memory, audience, key }: Conversation & { key: string }): Promise<Fact | null> =>
    getFact(storage.db, memory, audience, key),

  listFacts: (storage: Storage, { memory, audience, hidden }: Conversation & { hidden: boolean }): Promise<Fact[]> =>
    listFacts(storage.db, memory, audience, hidden),

  listEvents: (storage: Storage, request: Conversation & EventQuery): Promise<MemoryEvent[]> =>
    listEvents(storage.db, request.memory, request.audience, request),

  /** All sessions or none. The events carry their ids. */
  addMessages: (storage: Storage, { sessions }: { memory: MemoryRef; sessions: AddedMessages[] }): Promise<void> =>
    storage.transaction(async (tx) => {
      for (const session of sessions) {
        await record(storage, tx, session, await joinOpenTurn(tx, session));
        await queueFollowUp(storage, tx, session, session.followUp);
      }
    }),

  clearHistory: (storage: Storage, conversation: Conversation): Promise<void> =>
    storage.transaction(async (tx) => {
      const { memory, audience } = conversation;
      await deleteSummary(tx, memory, audience);
      await record(
        storage,
        tx,
        conversation,
        eventsOf(audience.caller, null, [{ method: 'history.clear', content: { scope: memory.scope } }]),
      );
    }),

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
