import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { FactView } from '../../../../lib/memory/browse/browse-types';
import { t } from '../../../ui/messages';
import { useTask } from '../../../ui/use-request';
import { Button, Failure, Field } from '../../../ui/widgets';
import type { ApiFailure, TabProps } from '../../tab-props';
import { checkNewKey, type Draft, draftOf, isHiddenKey, valueOf } from './fact-draft';
import { factAddress, type FactOwner, isGroup } from './fact-owner';

interface Props {
  tab: TabProps;
  owner: FactOwner;
  /** Missing for a new fact. */
  fact: FactView | undefined;
  onClose(savedKey?: string): void;
}

export function FactForm({ tab, owner, fact, onClose }: Props): JSX.Element {
  const [draft, setDraft] = useState(draftOf(fact));
  const form = useRef<HTMLFormElement>(null);
  const saving = useTask();
  const isWarned = (saving.error as ApiFailure | undefined)?.code === 'changed';
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>(fact ? 'textarea' : 'input')?.focus(), []);

  const bind = (name: keyof Draft): { value: string; onInput(event: Event): void } => ({
    value: draft[name],
    onInput: ({ target }) => setDraft((old) => ({ ...old, [name]: (target as HTMLInputElement).value })),
  });
  function save(event: Event): void {
    event.preventDefault();
    saving.run(async () => {
      const { key, kind, memberId } = draft;
      if (!fact) checkNewKey(key);
      const was = fact && !isWarned ? { kind: fact.kind, value: fact.value } : undefined;
      const body = { ...factAddress(owner, memberId.trim() && memberId), key, kind, value: valueOf(draft), was };
      await tab.api.send(fact ? 'PUT' : 'POST', 'facts', body);
      onClose(key);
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
      {isHiddenKey(draft.key) && <p class="am-hint">{t('facts.hiddenKey')}</p>}
      {isGroup(owner) && (
        <Field label={t('facts.whose')}>
          <input placeholder={t('facts.everyoneOrId')} readOnly={Boolean(fact)} {...bind('memberId')} />
        </Field>
      )}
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
        <Button onClick={() => onClose()}>{t('common.cancel')}</Button>
        <Button type="submit" primary>
          {t('common.save')}
        </Button>
      </div>
    </form>
  );
}
