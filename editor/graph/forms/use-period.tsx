import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { When } from '../../../lib/graph/model/types';
import type { RelationshipDetail } from '../../../lib/graph/view/view-types';
import { dayOf, isBefore, isWhen, today, typedWhen } from '../dates';
import { t } from '../text';
import { FormRow, TextRow } from './edit-form';

interface Period {
  rows: JSX.Element;
  /** The edit's fields. A date that was left alone is left out, and so stays as exact as it is. Throws for a bad one. */
  read(latest: RelationshipDetail | undefined): { ended: boolean; validFrom?: When | null; validTo?: When | null };
}

/** The part of a relationship's form that says when it holds. */
export function usePeriod(opened: RelationshipDetail | undefined): Period {
  const first = {
    from: opened?.hasStart ? dayOf(opened.validFrom) : '',
    until: opened?.validTo ? dayOf(opened.validTo) : '',
    ended: opened?.status === 'ended',
  };
  const [{ from, until, ended }, set] = useState(first);

  function read(latest: RelationshipDetail | undefined): ReturnType<Period['read']> {
    const [validFrom, validTo] = [typedWhen(t('field.from'), from), typedWhen(t('field.until'), until)];
    if (validFrom && validTo && isBefore(validTo, validFrom)) throw new Error(t('problem.period'));
    return {
      ended: ended === first.ended ? latest?.status === 'ended' : ended,
      ...(from !== first.from && { validFrom }),
      ...(until !== first.until && { validTo }),
    };
  }

  // The box and the last day say the same thing, so each follows the other.
  const setUntil = (text: string): void =>
    set({ from, until: text, ended: isWhen(text.trim()) && isBefore(text.trim(), today()) });
  const toggleEnded = (): void => set({ from, until: !ended && first.ended ? first.until : '', ended: !ended });
  const hint = t('form.dateHint');
  const rows = (
    <>
      <TextRow
        label={t('field.from')}
        value={from}
        placeholder={hint}
        onInput={(text) => set({ from: text, until, ended })}
      />
      <TextRow label={t('field.until')} value={until} placeholder={hint} onInput={setUntil} />
      {opened && (
        <FormRow label="">
          <label class="amg-row">
            <input type="checkbox" checked={ended} onChange={toggleEnded} />
            {t('form.ended')}
          </label>
        </FormRow>
      )}
    </>
  );
  return { rows, read };
}
