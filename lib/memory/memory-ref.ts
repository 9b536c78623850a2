import type { Caller, Scope } from '../common/ids';

export type { Caller, Scope };

/** One agent's memory within a database. Store names are table names. */
export interface MemoryRef {
  agentId: string;
  factsStore: string;
  eventsStore: string;
  scope: Scope;
  redactSecrets: boolean;
}

/** The user's table, typed as the placeholder that has its shape. */
export function factsTable(memory: MemoryRef): 'facts' {
  return memory.factsStore as 'facts';
}

export function eventsTable(memory: MemoryRef): 'events' {
  return memory.eventsStore as 'events';
}

/** The user whose history this is, or null when everyone in the session shares it. */
export function historyUser(memory: MemoryRef, caller: Caller): string | null {
  return memory.scope === 'user' ? caller.userId : null;
}
