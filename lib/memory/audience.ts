import { AgentError } from '../common/agent-error';
import { type Caller, groupOfSession, type Scope, sessionOfGroup } from '../common/ids';

export type GraphScope = 'auto' | 'agent' | 'user' | 'session';

/** A part of a graph. Both null is the agent-wide one; a session's layer also names its user under User scope. */
export interface Layer {
  userId: string | null;
  sessionId: string | null;
}

export const AGENT_WIDE: Layer = { userId: null, sessionId: null };

/** A session, a group's included, or a user, as the one whom facts and recall belong to. */
export interface Holder {
  scope: Scope;
  id: string;
}

/** Where a caller writes and what they may read. Stores follow it, and decide nothing themselves. */
export interface Audience {
  caller: Caller;
  /** Null when the memory needs a user and the caller is none. */
  holder: Holder | null;
  /** The group that the caller speaks in. Its session is then the holder, and the caller owns their part of it. */
  groupId: string | null;
  /** The holder, then the groups that a private turn reads too. */
  reads: Holder[];
  /** The conversation, with its summary. With no user, it is that of everyone in the session. */
  history: { sessionId: string; userId: string | null };
  graph: {
    /** Null when the caller has no layer to learn into. */
    writes: Layer | null;
    /** The caller's own layer first, the agent-wide one last. */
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

/** Nothing private and no other group, whatever the settings: a share's owner may have any. */
function groupAudience(caller: Caller, groupId: string): Audience {
  const history = { sessionId: caller.sessionId, userId: null };
  const holder = { scope: 'session', id: caller.sessionId } as const;
  return {
    caller,
    holder,
    groupId,
    reads: [holder],
    history,
    graph: { writes: history, reads: [history, AGENT_WIDE] },
  };
}

export function audienceOf(scoping: Scoping, { sessionId, userId, groups = [] }: Caller): Audience {
  const { scope } = scoping;
  const caller = { sessionId, userId };
  const groupId = groupOfSession(sessionId);
  if (groupId !== null) return groupAudience(caller, groupId);
  const holderId = scope === 'user' ? userId : sessionId;
  const holder = holderId === null ? null : { scope, id: holderId };
  const history = { sessionId, userId: scope === 'user' ? userId : null };
  const writes = ownLayer(scoping, caller, history);
  const groupSessions = userId === null ? [] : groups.map(sessionOfGroup);
  const ownLayers = writes === null || writes === AGENT_WIDE ? [] : [writes];
  return {
    caller,
    holder,
    groupId,
    // Under Session scope, others may share the history in which the answers land.
    reads: [
      ...(holder ? [holder] : []),
      ...(scope === 'user' ? groupSessions : []).map((id) => ({ scope: 'session' as const, id })),
    ],
    history,
    graph: {
      writes,
      reads: [...ownLayers, ...groupSessions.map((id) => ({ sessionId: id, userId: null })), AGENT_WIDE],
    },
  };
}

/** Whether the caller is given what other members of a group have said. */
export function readsGroups({ groupId, reads }: Audience): boolean {
  return groupId !== null || reads.length > 1;
}

/** Groups need a memory that keeps its users apart. */
export function checkGroupsAllowed(scoping: Scoping): void {
  if (scoping.scope !== 'user') {
    throw new AgentError(
      'invalid-config',
      'Groups need a memory with User scope, which keeps what is said in private apart. Change its scope, or clear groupId and groups.',
    );
  }
  if (graphScopeOf(scoping) === 'agent') {
    throw new AgentError(
      'invalid-config',
      'With graphScope "agent", what is said in private would reach the groups. Set graphScope to "auto", or clear groupId and groups.',
    );
  }
}

/** For a turn, and for what a member owns. */
export function checkSpeaker(audience: Audience): void {
  holderOf(audience);
  if (audience.groupId === null || audience.caller.userId !== null) return;
  throw new AgentError(
    'user-required',
    'The message is from a group, but has no user id. Set msg.userId to who is speaking.',
  );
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
