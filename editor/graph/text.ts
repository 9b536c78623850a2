import { ownerOfSession } from '../../lib/common/ids';
import type { Layer } from '../../lib/memory/audience';
import { translatorFor } from '../canvas/translator';

const translate = translatorFor('agent');

export const t: Red.Translate = (key, values) => translate(`graph.${key}`, values);

/** `works_at` reads as "works at". */
export function spaced(type: string): string {
  return type.replaceAll('_', ' ').trim();
}

export function counted(noun: 'entities' | 'relationships' | 'connections' | 'jobs', amount: number): string {
  return t(`count.${noun}.${amount === 1 ? 'one' : 'other'}`, { amount: amount.toLocaleString() });
}

export function timeText(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

export function layerName({ userId, sessionId }: Layer): string {
  if (sessionId === null) return userId === null ? t('layer.agent') : t('layer.user', { userId });
  const owner = ownerOfSession(sessionId);
  if (owner !== undefined) return t('layer.ownSession', { userId: owner });
  return t(userId === null ? 'layer.session' : 'layer.userSession', { userId, sessionId });
}

export function failureText(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}
