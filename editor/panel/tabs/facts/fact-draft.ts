import { inexactNumberIn } from '../../../../lib/common/inexact-number';
import type { FactView } from '../../../../lib/memory/browse/browse-types';
import { asJson } from '../../../ui/format';
import { t } from '../../../ui/messages';

/** A fact as it is typed. */
export interface Draft {
  key: string;
  kind: string;
  format: string;
  text: string;
  /** In a group; blank is everyone. */
  memberId: string;
}

export function isHiddenKey(key: string): boolean {
  return key.startsWith('__');
}

export function draftOf(fact: FactView | undefined): Draft {
  const { key = '', kind = '', value = '', member } = fact ?? {};
  const typed = typeof value === 'string' ? { format: 'text', text: value } : { format: 'json', text: asJson(value) };
  return { key, kind, memberId: member?.userId ?? '', ...typed };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(t('facts.badJson', { reason: (error as Error).message }), { cause: error });
  }
}

/** Throws where what is stored would not be what was typed. */
export function valueOf({ format, text }: Draft): unknown {
  if (format !== 'json') return text;
  const value = parse(text);
  const number = inexactNumberIn(text);
  if (number !== undefined) throw new Error(t('facts.inexact', { number }));
  return value;
}

/** Throws for a new key that would look like another. */
export function checkNewKey(key: string): void {
  if (key !== key.trim()) throw new Error(t('facts.spacedKey'));
}
