import { AgentError } from '../common/agent-error';
import type { Caller, Scope } from '../common/ids';

export type GraphScope = 'auto' | 'agent' | 'user' | 'session';

/** A part of a graph. Both null is the agent-wide one; a session's layer also names its user under User scope. */
export interface Layer {
  userId: string | null;
  sessionId: string | null;
}

export const AGENT_WIDE: Layer = { userId: null, sessionId: null };

/** A session or a user, as the one whom facts and recall belong to. */
export interface Holder {
  scope: Scope;
  id: string;
}

/** Where a caller writes and what they may read. Stores follow it, and decide nothing themselves. */
export interface Audience {
  caller: Caller;
  /** Null when the memory needs a user and the caller is none. */
  holder: Holder | null;
  /** The conversation, with its summary. With no user, it is that of everyone in the session. */
  history: { sessionId: string; userId: string | null };
  graph: {
    /** Null when the caller has no layer to learn into. */
    writes: Layer | null;
    /** The caller's own layer first. */
    reads: Layer[];
  };
}

/** The settings that keep callers apart. */
export interface Scoping {
  scope: Scope;
  graphScope?: GraphScope;
}

export function graphScopeOf({ scope, graphScope = 'auto' }: Scoping): Exclude<GraphScope, 'auto'> {
  if (graphScope !== 'auto') return graphScope;
  return scope === 'user' ? 'user' : 'agent';
}

function ownLayer(scoping: Scoping, { userId }: Caller, history: Audience['history']): Layer | null {
  const graphScope = graphScopeOf(scoping);
  if (graphScope === 'agent') return AGENT_WIDE;
  if (graphScope === 'session') return history;
  return userId === null ? null : { userId, sessionId: null };
}

export function audienceOf(scoping: Scoping, { sessionId, userId }: Caller): Audience {
  const { scope } = scoping;
  const caller = { sessionId, userId };
  const holderId = scope === 'user' ? userId : sessionId;
  const history = { sessionId, userId: scope === 'user' ? userId : null };
  const writes = ownLayer(scoping, caller, history);
  return {
    caller,
    holder: holderId === null ? null : { scope, id: holderId },
    history,
    graph: { writes, reads: writes === null || writes === AGENT_WIDE ? [AGENT_WIDE] : [writes, AGENT_WIDE] },
  };
}

/** For what cannot do without a holder. */
export function holderOf({ holder }: Audience): Holder {
  if (holder) return holder;
  throw new AgentError(
    'user-required',
    'This memory has User scope, but the message has no user id. Set msg.userId, or change the scope to Session.',
  );
}

/** What tells one history, or one holder, from another, for the lists that show them all. */
export function distinctionsOf({ scope }: Scoping): { holder: Scope; historyByUser: boolean } {
  return { holder: scope, historyByUser: scope === 'user' };
}

export function isInHistory({ history }: Audience, { sessionId, userId }: Caller): boolean {
  return history.sessionId === sessionId && (history.userId ?? userId) === userId;
}
