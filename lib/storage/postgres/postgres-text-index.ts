import { sql } from 'kysely';
import type { TextIndex } from '../engine';
import type { Db } from '../tables';

export function postgresTextIndex(db: Db): TextIndex {
  return {
    async add(tx, documents) {
      const [keys, texts] = [documents.map(({ key }) => key), documents.map(({ tokens }) => tokens.join(' '))];
      await sql`insert into _am_text select key, string_to_array(text, ' ')
        from unnest(${keys}::bigint[], ${texts}::text[]) as added(key, text)`.execute(tx);
    },
    async remove(tx, keys) {
      await sql`delete from _am_text where key = any(${keys}::bigint[])`.execute(tx);
    },
    async find(tokens, limit) {
      // "+ 0" keeps the planner from walking the primary key backwards through everyone's messages.
      const { rows } = await sql<{ keys: number[] }>`
        select to_json(array(
          select key from _am_text where tokens @> array[list.token] order by key + 0 desc limit ${limit})) as keys
        from unnest(${tokens}::text[]) with ordinality as list(token, place) order by place`.execute(db);
      return rows.map(({ keys }) => keys);
    },
    tidy: (betweenSteps) => betweenSteps(),
    // Autovacuum removes dead entries.
    afterRemoval: async () => {},
    beforePurge: (remove) => remove(),
    purge: async () => {},
  };
}
