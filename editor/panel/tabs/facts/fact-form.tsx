import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { FactView } from '../../../../lib/memory/browse/browse-types';
import { asJson } from '../../common/format';
import { t } from '../../common/messages';
import { useTask } from '../../common/use-request';
import { Button, Failure, Field } from '../../common/widgets';
import type { TabProps } from '../../tab-props';
import type { FactOwner } from './fact-owner';

interface Draft {
  key: string;
  kind: string;
  format: string;
  text: string;
}

function draftOf({ key, kind, value }: Pick<FactView, 'key' | 'kind' | 'value'>): Draft {
  return typeof value === 'string'
    ? { key, kind, format: 'text', text: value }
    : { key, kind, format: 'json', text: asJson(value) };
}

function valueOf({ format, text }: Draft): unknown {
  try {
    return format === 'json' ? JSON.parse(text) : text;
  } catch (error) {
    throw new Error(t('facts.badJson', { reason: (error as Error).message }), { cause: error });
  }
}

interface Props {
  tab: TabProps;
  owner: FactOwner;
  /** Missing for a new fact. */
  fact: FactView | undefined;
  onClose(): void;
}

export function FactForm({ tab, owner, fact, onClose }: Props): JSX.Element {
  const [draft, setDraft] = useState(draftOf(fact ?? { key: '', kind: '', value: '' }));
  const form = useRef<HTMLFormElement>(null);
  const saving = useTask();
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>(fact ? 'textarea' : 'input')?.focus(), []);

  const bind = (name: keyof Draft): { value: string; onInput(event: Event): void } => ({
    value: draft[name],
    onInput: ({ target }) => setDraft((old) => ({ ...old, [name]: (target as HTMLInputElement).value })),
  });
  function save(event: Event): void {
    event.preventDefault();
    saving.run(async () => {
      await tab.api.send(fact ? 'PUT' : 'POST', 'facts', {
        ...owner,
        key: draft.key,
        kind: draft.kind,
        value: valueOf(draft),
      });
      onClose();
    });
  }
  function onKey(event: KeyboardEvent): void {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) form.current?.requestSubmit();
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    onClose();
  }
  return (
    <form
      ref={form}
      class="am-scroll am-form am-fact-form"
      aria-label={t(fact ? 'facts.edit' : 'facts.add', { ...fact })}
      onSubmit={save}
      onKeyDown={onKey}
    >
      <Field label={t('facts.key')}>
        <input required readOnly={Boolean(fact)} {...bind('key')} />
      </Field>
      <Field label={t('facts.kind')}>
        <input placeholder="fact" {...bind('kind')} />
      </Field>
      <Field label={t('facts.value')}>
        <textarea class={draft.format === 'json' ? 'am-json' : undefined} {...bind('text')} />
      </Field>
      <Failure error={saving.error} />
      <div class="am-actions">
        <select aria-label={t('facts.format')} {...bind('format')}>
          <option value="text">{t('facts.text')}</option>
          <option value="json">JSON</option>
        </select>
        <Button onClick={onClose}>{t('common.cancel')}</Button>
        <Button type="submit" primary>
          {t('common.save')}
        </Button>
      </div>
    </form>
  );
}
