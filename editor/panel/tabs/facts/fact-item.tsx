import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { FactView } from '../../../../lib/memory/browse/browse-types';
import { dotted, exactly, memberLabel, shortTime } from '../../../ui/format';
import { t } from '../../../ui/messages';

const SHOWN_CHARS = 140;
const SHOWN_LINES = 4;

/** `children` are its buttons. */
export function FactItem({ fact, children }: { fact: FactView; children: ComponentChildren }): JSX.Element {
  const { key, kind, value, updatedAt, member } = fact;
  const [isWhole, setWhole] = useState(false);
  const isText = typeof value === 'string';
  const text = isText ? value : JSON.stringify(value);
  const start = [...text].slice(0, SHOWN_CHARS).join('').split('\n', SHOWN_LINES).join('\n');
  const whose = member === undefined ? undefined : member ? memberLabel(member) : t('facts.everyone');
  return (
    <li class="am-fact">
      <strong title={key}>{exactly(key)}</strong>
      <p class={isText ? undefined : 'am-json'} dir="auto">
        {isWhole || start === text ? text : `${start}…`}
      </p>
      {start !== text && (
        <button type="button" class="am-link am-fact-more" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? t('facts.showLess') : t('facts.showAll', { n: text.length.toLocaleString() })}
        </button>
      )}
      <span
        class={whose ? 'am-hint am-clip am-whose' : 'am-hint am-clip'}
        title={dotted(whose, kind, shortTime(updatedAt))}
      >
        {whose ?? kind}
        <time dateTime={updatedAt}> · {shortTime(updatedAt)}</time>
      </span>
      <div class="am-fact-actions">{children}</div>
    </li>
  );
}
