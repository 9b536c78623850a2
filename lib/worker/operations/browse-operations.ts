import { browseFacts, type FactQuery } from '../../memory/browse/browse-facts';
import { browseFactOwners, browseGroups, browseMembers } from '../../memory/browse/browse-owners';
import { browseSessions } from '../../memory/browse/browse-sessions';
import { browseTrace, browseTurns, type TurnQuery } from '../../memory/browse/browse-turns';
import type { PageQuery, SearchQuery } from '../../memory/browse/browse-types';
import type { Conversation, MemoryRef } from '../../memory/memory-ref';
import type { Storage } from '../../storage/storage';

/** What the panel reads, a page at a time. */
export const browseOperations = {
  browseFactOwners: (storage: Storage, request: { memory: MemoryRef } & SearchQuery) =>
    browseFactOwners(storage.db, request.memory, request),

  browseGroups: (storage: Storage, request: { memory: MemoryRef } & SearchQuery) =>
    browseGroups(storage.db, request.memory, request),

  browseMembers: (storage: Storage, request: { memory: MemoryRef; sessionId: string } & SearchQuery) =>
    browseMembers(storage.db, request.memory, request),

  browseFacts: (storage: Storage, request: Conversation & FactQuery) =>
    browseFacts(storage.db, request.memory, request.audience, request),

  browseSessions: (storage: Storage, request: { memory: MemoryRef } & SearchQuery) =>
    browseSessions(storage.db, request.memory, request),

  browseTurns: (storage: Storage, request: Conversation & TurnQuery) =>
    browseTurns(storage, request.memory, request.audience, request),

  browseTrace: (storage: Storage, request: { memory: MemoryRef; runId: string } & PageQuery) =>
    browseTrace(storage.db, request.memory, request),
};
