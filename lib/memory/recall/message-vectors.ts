import { sql } from 'kysely';
import { oneOf } from '../../storage/one-of';
import { distinctionsOf } from '../audience';
import { eventsTable } from '../memory-ref';
import { type EmbeddedKind, embeddedPartOf, PAGE_ITEMS } from '../vectors/embedded-kind';

export function embeddedTextOf({ name, text }: { name?: string; text: string }): string {
  return embeddedPartOf(name ? `${name}: ${text}` : text);
}

/** A message is filed under the scope that its memory searches by, or under its group. */
export const messageVectors: EmbeddedKind = {
  name: 'message',
  isFixed: true,
  sourceIn: (memory) => `message:${memory.eventsStore}`,

  async list({ db }, memory, cursor) {
    const scopeId =
      distinctionsOf(memory).holder === 'user' ? sql`coalesce(user_scope, session_scope)` : sql`session_scope`;
    // The page is cut before the agent is tested, so that no step reads far through other agents' messages.
    const { rows } = await sql<{ id: number; scope: string | null }>`
      select page.id, case when events.agent_id = ${memory.agentId} then scopes.key end as scope
      from (select id, store, seq, ${scopeId} as scope_id from _am_messages
        where id < ${Number(cursor ?? Number.MAX_SAFE_INTEGER)} order by id desc limit ${PAGE_ITEMS}) as page
      left join ${sql.id(eventsTable(memory))} as events on events.seq = page.seq and page.store = ${memory.eventsStore}
      left join _am_scopes as scopes on scopes.id = page.scope_id
      order by page.id desc`.execute(db);
    return {
      items: rows.flatMap(({ id, scope }) => (scope === null ? [] : [{ item: String(id), scope }])),
      next: rows.length < PAGE_ITEMS ? null : String(rows.at(-1)?.id),
    };
  },

  async read(storage, db, memory, items) {
    // A long message may be a megabyte, so each is read by itself.
    const { rows } = await sql<{ id: number; seq: number; content: string | null }>`
      select messages.id, messages.seq, case when parts < 3 and messages.length < 5000 then content end as content
      from _am_messages as messages join ${sql.id(eventsTable(memory))} as events on events.seq = messages.seq
      where ${oneOf(storage, 'messages.id', items.map(Number))}
        and store = ${memory.eventsStore} and agent_id = ${memory.agentId}`.execute(db);
    const texts = new Map<string, string>();
    for (const { id, seq, content } of rows) {
      const alone = db.selectFrom(eventsTable(memory)).select('content').where('seq', '=', seq);
      const json = content ?? (await alone.executeTakeFirst())?.content;
      if (json === undefined) continue;
      texts.set(String(id), embeddedTextOf(JSON.parse(json) as { name?: string; text: string }));
    }
    return texts;
  },
};
