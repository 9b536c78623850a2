import { groupOfSession, ownerOfSession } from '../../lib/common/ids';
import type { RelationshipDetail } from '../../lib/graph/view/view-types';
import type { Layer } from '../../lib/memory/audience';
import { exactly, sessionLabel } from '../ui/format';
import { t as translate } from '../ui/messages';

export const t: Red.Translate = (key, values) => translate(`graph.${key}`, values);

/** `works_at` reads as "works at". */
export function spaced(type: string): string {
  return type.replaceAll('_', ' ').trim();
}

/** With its key, which is all that tells parallel ones apart. */
export function relationName({ type, key }: { type: string; key?: string }): string {
  return key ? `${spaced(type)} (${key})` : spaced(type);
}

export function sentenceOf(relationship: Pick<RelationshipDetail, 'source' | 'type' | 'key' | 'target'>): string {
  return `${relationship.source.name} ${relationName(relationship)} ${relationship.target.name}`;
}

export function layerName({ userId, sessionId }: Layer): string {
  if (sessionId === null) return userId === null ? t('layer.agent') : t('layer.user', { userId: exactly(userId) });
  if (groupOfSession(sessionId) !== null) return sessionLabel(sessionId);
  const owner = ownerOfSession(sessionId);
  if (owner !== undefined) return t('layer.ownSession', { userId: exactly(owner) });
  return t(userId === null ? 'layer.session' : 'layer.userSession', { userId, sessionId: exactly(sessionId) });
}

export function layerIcon({ userId, sessionId }: Layer): string {
  if (sessionId === null) return userId === null ? 'globe' : 'user';
  return groupOfSession(sessionId) === null ? 'comments-o' : 'users';
}

/** The label of a button that leads to the rest of a list. */
export function moreOf(shown: number, total: number): string {
  return translate('common.moreOf', { shown: shown.toLocaleString(), total: total.toLocaleString() });
}
