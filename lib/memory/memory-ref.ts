import type { Caller, Scope } from '../common/ids';
import { type Audience, audienceOf, type GraphScope } from './audience';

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

/** What most operations are about. */
export interface Conversation {
  memory: MemoryRef;
  audience: Audience;
}

export function conversationIn(memory: MemoryRef, caller: Caller, graphScope?: GraphScope): Conversation {
  return { memory, audience: audienceOf({ scope: memory.scope, graphScope }, caller) };
}
