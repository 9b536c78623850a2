import { distinct } from '../../common/collections';
import { coveredLayers } from '../../graph/store/covered-layers';
import { deleteLayer } from '../../graph/store/layers';
import { forgetEdits } from '../../graph/edit/undo';
import { withdrawSources } from '../../graph/merge/withdraw';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { listStores } from '../../storage/stores';
import type { Db } from '../../storage/tables';
import { SUMMARY_KEY } from '../../memory/facts/fact-rules';
import { eventsTable, type MemoryRef } from '../../memory/memory-ref';
import { unindexTurns } from '../../memory/history/turn-index';
import { byAnother } from './by-another';
import { columnsOf, type Subject } from './subject';

const EVENTS_PER_STEP = 500;

export type ForgetCounts = Record<'facts' | 'events' | 'entities' | 'relationships' | 'reviews' | 'jobs', number>;

export interface ForgetRequest {
  memory: MemoryRef;
  subject: Subject;
  /** By agent id, for the graphs whose owners are running. */
  exclusiveRelations: Map<string, string[]>;
}

/** One run of `forget`. Every step can be repeated, so an interrupted run is simply run again. */
class Erasure {
  readonly counts: ForgetCounts = { facts: 0, events: 0, entities: 0, relationships: 0, reviews: 0, jobs: 0 };
  private readonly agentId: string;

  constructor(
    private readonly storage: Storage,
    private readonly request: ForgetRequest,
    /** All in the database: the agent's memory may have used other stores before. */
    private readonly stores: { facts: string[]; events: string[] },
    private readonly onStep: (counts: ForgetCounts) => void,
  ) {
    this.agentId = request.memory.agentId;
  }

  async sweep(subject: Subject): Promise<void> {
    await this.cancelWork(subject);
    await this.eraseGraphs(subject);
    if (subject.userId !== null) {
      for (const sessionId of await this.ownSessions(subject, subject.userId))
        await this.sweep({ sessionId, userId: null });
    }
    await this.eraseFacts(subject);
    for (const eventsStore of this.stores.events)
      await this.eraseEvents({ ...this.request.memory, eventsStore }, subject);
  }

  /** Without its lease or its job, work that is running cannot commit. */
  private cancelWork(subject: Subject): Promise<void> {
    const whose = { agent_id: this.agentId, ...columnsOf(subject) };
    return this.storage.transaction(async (tx) => {
      await tx
        .deleteFrom('_am_leases')
        .where((eb) => eb.and(whose))
        .execute();
      const jobs = tx
        .deleteFrom('_am_jobs')
        .where((eb) => eb.or([eb.and(whose), eb.and({ owner_id: this.agentId, ...columnsOf(subject) })]));
      this.counts.jobs += Number((await jobs.executeTakeFirst()).numDeletedRows);
      const reviews = tx.deleteFrom('_am_reviews').where((eb) => eb.and(whose));
      this.counts.reviews += Number((await reviews.executeTakeFirst()).numDeletedRows);
      await tx
        .deleteFrom('_am_paused_runs')
        .where((eb) => eb.and(whose))
        .execute();
    });
  }

  private async eraseGraphs(subject: Subject): Promise<void> {
    const { storage, agentId } = this;
    const { exclusiveRelations } = this.request;
    for (const { graph, sources } of await coveredLayers(storage.db, agentId, columnsOf(subject))) {
      const exclusive = exclusiveRelations.get(graph.agentId) ?? exclusiveRelations.get(agentId) ?? [];
      const gone = await (sources ? withdrawSources(storage, graph, sources, exclusive) : deleteLayer(storage, graph));
      this.counts.entities += gone.entities;
      this.counts.relationships += gone.relationships;
      this.onStep(this.counts);
    }
  }

  /** The sessions in which nobody else has spoken or written. */
  private async ownSessions(subject: Subject, userId: string): Promise<string[]> {
    const { db } = this.storage;
    const used: string[] = [];
    for (const store of this.stores.events) {
      const sessions = db
        .selectFrom(store as 'events')
        .select('session_id')
        .distinct();
      const rows = await sessions.where((eb) => eb.and({ agent_id: this.agentId, ...columnsOf(subject) })).execute();
      used.push(...rows.map((row) => row.session_id));
    }
    const own: string[] = [];
    for (const sessionId of distinct(used)) {
      let isShared = false;
      for (const store of this.stores.events) {
        const others = db
          .selectFrom(store as 'events')
          .select('seq')
          .where((eb) => eb.and({ agent_id: this.agentId, session_id: sessionId }))
          .where(byAnother(userId));
        isShared ||= (await others.limit(1).executeTakeFirst()) !== undefined;
      }
      if (!isShared) own.push(sessionId);
    }
    return own;
  }

  private async eraseFacts(subject: Subject): Promise<void> {
    const { user_id, ...session } = columnsOf(subject);
    for (const store of this.stores.facts) {
      let removal = this.storage.db
        .deleteFrom(store as 'facts')
        .where((eb) => eb.and({ agent_id: this.agentId, ...session }));
      if (user_id !== undefined)
        removal = removal.where((eb) => eb('user_id', '=', user_id).or('written_by', '=', user_id));
      this.counts.facts += Number((await removal.executeTakeFirst()).numDeletedRows);
    }
  }

  /** A group's summary retells what the user said. It is made anew from the turns that are left. */
  private async eraseSharedSummaries(tx: Db, sessionIds: string[]): Promise<void> {
    const jobs = tx.deleteFrom('_am_jobs').where((eb) => eb.and({ agent_id: this.agentId, kind: 'summary' }));
    await jobs.where('session_id', 'in', sessionIds).execute();
    for (const store of this.stores.facts) {
      const shared = { agent_id: this.agentId, scope: 'session', user_id: '', key: SUMMARY_KEY } as const;
      const summaries = tx.deleteFrom(store as 'facts').where((eb) => eb.and(shared));
      this.counts.facts += Number(
        (await summaries.where('session_id', 'in', sessionIds).executeTakeFirst()).numDeletedRows,
      );
    }
  }

  private async eraseEvents(memory: MemoryRef, subject: Subject): Promise<void> {
    const { storage } = this;
    for (;;) {
      const deleted = await storage.transaction(async (tx) => {
        const rows = await tx
          .selectFrom(eventsTable(memory))
          .select(['seq', 'run_id', 'session_id'])
          .where((eb) => eb.and({ agent_id: this.agentId, ...columnsOf(subject) }))
          .limit(EVENTS_PER_STEP)
          .execute();
        if (rows.length === 0) return 0;
        await this.eraseSharedSummaries(tx, distinct(rows.map((row) => row.session_id)));
        await unindexTurns(storage, tx, memory, distinct(rows.flatMap((row) => row.run_id ?? [])));
        await tx
          .deleteFrom(eventsTable(memory))
          .where(
            oneOf(
              storage,
              'seq',
              rows.map((row) => row.seq),
            ),
          )
          .execute();
        return rows.length;
      });
      if (deleted === 0) return;
      this.counts.events += deleted;
      this.onStep(this.counts);
      await storage.breathe();
    }
  }
}

/** Deletes all that one agent has of the subject. `eraseTraces` then takes the text out of the files. */
export async function forget(
  storage: Storage,
  request: ForgetRequest,
  onStep: (counts: ForgetCounts) => void,
): Promise<ForgetCounts> {
  const erasure = new Erasure(storage, request, await listStores(storage), onStep);
  await forgetEdits(storage);
  await erasure.sweep(request.subject);
  // A turn that began during the first sweep may have read what was then still there.
  await erasure.sweep(request.subject);
  await forgetEdits(storage);
  for (const topic of ['conversation', 'graph'] as const) storage.announce({ agentId: request.memory.agentId, topic });
  return erasure.counts;
}

export async function eraseTraces(storage: Storage): Promise<void> {
  await storage.textIndex.purge(storage.breathe);
  await storage.eraseDeleted();
}
