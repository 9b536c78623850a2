import { sql } from 'kysely';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { type Holder, holderOf } from '../audience';
import type { Conversation, MemoryRef } from '../memory-ref';
import { finishBacklog } from './index-backlog';
import { scopeKey } from './index-keys';
import type { IndexScope } from './word-index';

export interface MessageScope extends IndexScope {
  key: string;
}

/** Whose messages a caller's search covers. */
export function searchedHolders({ audience }: Conversation): Holder[] {
  return [holderOf(audience)];
}

/** The scopes of those holders that have messages. Whoever sent a long one waits here until all of it is indexed. */
export async function openScopes(storage: Storage, memory: MemoryRef, holders: Holder[]): Promise<MessageScope[]> {
  const keys = holders.map(({ scope, id }) => scopeKey(memory, scope, id));
  const { rows } = await sql<MessageScope & { waiting: number | null }>`
    select id, key, messages, length,
      (select max(message_id) from _am_index_backlog where _am_scopes.id in (session_scope, user_scope)) as waiting
    from _am_scopes where ${oneOf(storage, 'key', keys)}`.execute(storage.db);
  const unfinished = rows.filter(({ waiting }) => waiting !== null).map(({ id }) => id);
  if (unfinished.length > 0) await finishBacklog(storage, unfinished);
  return rows;
}
