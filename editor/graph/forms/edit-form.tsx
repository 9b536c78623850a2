import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { errorText } from '../../ui/format';
import { t } from '../../ui/messages';
import { Button, Notice } from '../../ui/widgets';
import type { Edits } from '../view/edits';
import type { Explorer } from '../view/use-explorer';
import { SidePane } from '../widgets/side-pane';

export interface FormProps {
  explorer: Explorer;
  edits: Edits;
  /** Unlike Cancel, it asks before it drops what was typed. */
  onClose?(): void;
}

interface Props extends FormProps {
  title: string;
  action?: string;
  /** What it throws is shown, and the form stays as typed. */
  onSave(): Promise<void>;
  children: ComponentChildren;
}

export function EditForm({
  explorer,
  title,
  action = t('common.save'),
  onSave,
  onClose,
  children,
}: Props): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  const saving = useRef(false);
  const [problem, setProblem] = useState('');

  useLayoutEffect(() => {
    explorer.notify(null);
    const inputs = [...form.current!.querySelectorAll<HTMLInputElement>('input, textarea')];
    const first = inputs.find((input) => input.dataset.first) ?? inputs[0];
    first?.focus();
    first?.select();
  }, []);

  // The message takes room from the fields.
  useLayoutEffect(() => {
    form.current!.querySelector('input:focus')?.scrollIntoView({ block: 'nearest' });
  }, [problem]);

  function submit(event: Event): void {
    event.preventDefault();
    if (saving.current) return;
    saving.current = true;
    void onSave()
      .catch((failure: unknown) => setProblem(errorText(failure)))
      .finally(() => (saving.current = false));
  }

  return (
    <SidePane role="task" title={title} onClose={onClose}>
      <form ref={form} onSubmit={submit} onInput={() => setProblem('')}>
        <div class="am-scroll">{children}</div>
        {problem && <Notice kind="error">{problem}</Notice>}
        <div class="amg-row amg-form-buttons">
          <Button onClick={() => explorer.openPane(null)}>{t('common.cancel')}</Button>
          <Button type="submit" primary>
            {action}
          </Button>
        </div>
      </form>
    </SidePane>
  );
}

export function FormRow({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="amg-form-row">
      <span>{label}</span>
      {children}
    </div>
  );
}

interface TextRowProps {
  label: string;
  value: string;
  placeholder?: string;
  suggestions?: string[];
  /** Takes the focus when the form opens. */
  first?: boolean;
  onInput(value: string): void;
}

export function TextRow({ label, value, placeholder, suggestions = [], first, onInput }: TextRowProps): JSX.Element {
  const id = useId();
  return (
    <FormRow label={label}>
      <input
        type="text"
        autocomplete="off"
        aria-label={label}
        data-first={first || undefined}
        list={suggestions.length > 0 ? id : undefined}
        value={value}
        placeholder={placeholder}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
      <datalist id={id}>
        {[...new Set(suggestions)].sort().map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </FormRow>
  );
}

/** A field that the user left alone takes the latest value, which the agent may have learnt meanwhile. */
export function changedOr<T>(typed: T, opened: T | undefined, latest: T | undefined): T {
  return typed === opened ? (latest ?? typed) : typed;
}
