import { sql } from 'kysely';
import type { Engine } from '../../storage/engine';
import { oneOf } from '../../storage/one-of';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import type { Holder } from '../audience';
import type { MemoryRef } from '../memory-ref';
import { finishBacklog } from './index-backlog';
import { scopeKey } from './index-keys';
import type { IndexScope } from './word-index';

export interface MessageScope extends IndexScope {
  key: string;
}

const selectScopes = prepared(
  (_db, { keys }: { keys: string[] }, engine: Engine) => sql<MessageScope & { waiting: number | null }>`
    select id, key, messages, length,
      (select max(message_id) from _am_index_backlog where _am_scopes.id in (session_scope, user_scope)) as waiting
    from _am_scopes where ${oneOf(engine, 'key', keys)}`,
);

/** The scopes of those holders that have messages. The first holder waits here until their long messages are indexed. */
export async function openScopes(storage: Storage, memory: MemoryRef, holders: Holder[]): Promise<MessageScope[]> {
  const keys = holders.map(({ scope, id }) => scopeKey(memory, scope, id));
  const { rows } = await selectScopes(storage.db, { keys }, storage);
  const unfinished = rows.filter(({ key, waiting }) => waiting !== null && key === keys[0]).map(({ id }) => id);
  if (unfinished.length > 0) await finishBacklog(storage, unfinished);
  return rows;
}
