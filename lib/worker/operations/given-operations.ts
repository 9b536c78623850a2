import { cutWithMarker } from '../../common/text';
import { toEvent } from '../../memory/events/event-rows';
import type { MemorySupplied } from '../../memory/events/event-types';
import { type Caller, eventsTable, type MemoryRef } from '../../memory/memory-ref';
import type { PastCall } from '../../memory/memory-source';
import type { GivenSection, Origin } from '../../memory/supplied/given-types';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { MEMORY_SOURCES } from '../memory-sources';

const QUOTE_CHARS = 200;

async function quoteTurns(storage: Storage, memory: MemoryRef, origins: Origin[]): Promise<void> {
  const runIds = origins.flatMap(({ turn }) => turn?.runId ?? []);
  const rows = await storage.db
    .selectFrom(eventsTable(memory))
    .selectAll()
    .where(oneOf(storage, 'run_id', [...new Set(runIds)]))
    .where('method', '=', 'agent.request')
    .execute();
  const requests = new Map(rows.map(toEvent).map((event) => [event.runId, event]));
  for (const origin of origins) {
    const request = origin.turn && requests.get(origin.turn.runId);
    if (request?.method === 'agent.request') origin.quote ??= cutWithMarker(request.content.text, QUOTE_CHARS);
  }
}

/** What a model was given, looked up afresh: the trace has only ids, so nothing that was forgotten can show. */
export const givenOperations = {
  /** One model call of a turn, the last unless `step` names another. */
  async findModelCall(
    { db }: Storage,
    { memory, runId, step }: { memory: MemoryRef; runId: string; step?: number },
  ): Promise<{ caller: Caller; supplied: MemorySupplied; time: string } | null> {
    const rows = await db
      .selectFrom(eventsTable(memory))
      .selectAll()
      .where('run_id', '=', runId)
      .orderBy('seq')
      .execute();
    const calls = rows.map(toEvent).flatMap(({ method, content, agentId, sessionId, userId, time }) => {
      if (agentId !== memory.agentId || method !== 'model.call' || !content.memory) return [];
      return step === undefined || content.step === step
        ? [{ caller: { sessionId, userId }, supplied: content.memory, time }]
        : [];
    });
    return calls.at(-1) ?? null;
  },

  async readGiven(storage: Storage, call: PastCall): Promise<GivenSection[]> {
    const sections: GivenSection[] = [];
    for (const { name, given } of MEMORY_SOURCES) {
      const found = await given?.(storage, call);
      if (found?.count) sections.push({ source: name, ...found });
    }
    await quoteTurns(
      storage,
      call.memory,
      sections.flatMap(({ items }) => items).flatMap(({ origins }) => origins),
    );
    return sections;
  },
};
