import type { ExpressionBuilder, ExpressionWrapper, SqlBool } from 'kysely';
import { groupOfSession } from '../../common/ids';
import { keyOf } from '../../storage/key-of';
import type { Subject } from '../../storage/stored-kind';
import type { Tables } from '../../storage/tables';
import { AGENT_WIDE, type Audience, type Layer } from '../audience';
import type { DocumentRow } from './document-tables';
import type { OwnerView } from './document-views';

/** A user, a session or a group's session. With neither id, the whole agent. */
export type DocumentOwner = Layer;

export function scopeOf(agentId: string, { sessionId, userId }: DocumentOwner): string {
  return keyOf('documents', agentId, sessionId, userId);
}

/** Whose documents a caller reads. A group's turn reads nothing private. */
export function ownersReadBy({ caller: { userId }, groupId, reads }: Audience): DocumentOwner[] {
  const sessions = reads.filter(({ scope }) => scope === 'session').map(({ id }) => ({ sessionId: id, userId: null }));
  return [...(userId === null || groupId !== null ? [] : [{ sessionId: null, userId }]), ...sessions, AGENT_WIDE];
}

export function ownerViewOf({ session_id, user_id }: Pick<DocumentRow, 'session_id' | 'user_id'>): OwnerView {
  const groupId = groupOfSession(session_id);
  return { userId: user_id, groupId, sessionId: groupId === null ? session_id : null };
}

export type DocumentFilter = (
  eb: ExpressionBuilder<Tables, '_am_documents'>,
) => ExpressionWrapper<Tables, '_am_documents', SqlBool>;

/** A user's documents are their own and those that they gave to a group. */
export function documentsOf({ sessionId, userId }: Subject): DocumentFilter {
  return (eb) =>
    eb.and([
      ...(sessionId === null ? [] : [eb('session_id', '=', sessionId)]),
      ...(userId === null ? [] : [eb.or({ user_id: userId, added_by: userId })]),
    ]);
}
