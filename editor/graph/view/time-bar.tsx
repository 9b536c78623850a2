import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from '../../ui/widgets';
import { dayIn, isWhen, today } from '../dates';
import { t } from '../text';
import type { Explorer } from './use-explorer';

/** Stands over the picture whenever that does not show the present. */
export function TimeBar({ explorer: { moment, setMoment } }: { explorer: Explorer }): JSX.Element {
  const day = dayIn(moment);
  const input = useRef<HTMLInputElement>(null);
  // The field holds its own value, since a half-typed date has none and would be overwritten.
  useLayoutEffect(() => {
    if (!day) return;
    input.current!.value = day;
    input.current!.focus();
  }, [Boolean(day)]);
  return (
    <div class="amg-time" role="group" aria-label={t('time.title')}>
      <select
        aria-label={t('time.title')}
        value={day ? 'day' : 'any'}
        onChange={({ currentTarget }) => setMoment(currentTarget.value === 'day' ? today() : 'any')}
      >
        <option value="day">{t('time.on')}</option>
        <option value="any">{t('time.any')}</option>
      </select>
      {day && (
        <input
          ref={input}
          type="date"
          max="9999-12-31"
          aria-label={t('time.day')}
          onInput={({ currentTarget: { value } }) => isWhen(value) && setMoment(value)}
        />
      )}
      <IconButton quiet icon="times" label={t('time.back')} onClick={() => setMoment('now')} />
    </div>
  );
}
