import type { ComponentChildren, JSX } from 'preact';
import { t } from './messages';
import type { Loaded } from './use-request';

export function Icon({ name }: { name: string }): JSX.Element {
  return <i class={`fa fa-${name}`} aria-hidden="true" />;
}

type ButtonProps = JSX.IntrinsicElements['button'] & { icon?: string; primary?: boolean };

/** With nothing to do it is greyed out, but keeps the focus, which a disabled one would drop. */
export function Button({ icon, primary, children, ...rest }: ButtonProps): JSX.Element {
  const isIdle = rest.type !== 'submit' && !rest.onClick;
  return (
    <button
      type="button"
      class={primary ? 'am-button am-primary' : 'am-button'}
      aria-disabled={isIdle || undefined}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

type IconButtonProps = ButtonProps & { icon: string; label: string; quiet?: boolean };

export function IconButton({ label, quiet, ...rest }: IconButtonProps): JSX.Element {
  const look = `am-button am-icon-button${quiet ? ' am-quiet' : ''}`;
  return <Button class={look} title={label} aria-label={label} {...rest} />;
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <label class="am-field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface NoticeProps {
  kind?: 'info' | 'warning' | 'error';
  children: ComponentChildren;
}

export function Notice({ kind = 'info', children }: NoticeProps): JSX.Element {
  return (
    <div class={`am-notice am-${kind}`} role={kind === 'error' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export function Failure({ error }: { error: Error | undefined }): JSX.Element | null {
  return error ? <Notice kind="error">{error.message}</Notice> : null;
}

interface EmptyProps {
  icon: string;
  title: string;
  text?: string;
  children?: ComponentChildren;
}

/** Fills a tab that has nothing else to show, and says what to do next. */
export function Empty({ icon, title, text, children }: EmptyProps): JSX.Element {
  return (
    <div class="am-empty" role="status">
      <Icon name={icon} />
      <strong>{title}</strong>
      {text && <p>{text}</p>}
      {children}
    </div>
  );
}

/** What to show in place of data that has not arrived, or above data that could not be refreshed. */
export function LoadState({ of: { data, error, reload } }: { of: Loaded<unknown> }): JSX.Element | null {
  const retry = <Button onClick={() => reload()}>{t('common.retry')}</Button>;
  if (data !== undefined) {
    return error ? (
      <Notice kind="error">
        <span>{error.message}</span>
        {retry}
      </Notice>
    ) : null;
  }
  if (!error) {
    return (
      <div class="am-empty am-loading" role="status">
        {t('common.loading')}
      </div>
    );
  }
  return (
    <Empty icon="exclamation-triangle" title={t('state.failed')} text={error.message}>
      {retry}
    </Empty>
  );
}

export function ShowMore({ of, label }: { of: { showMore?: () => void }; label?: string }): JSX.Element | null {
  if (!of.showMore) return null;
  return (
    <div class="am-more">
      <Button onClick={of.showMore}>{label ?? t('common.more')}</Button>
    </div>
  );
}

export function SearchBox(props: { label: string; value: string; onSearch(text: string): void }): JSX.Element {
  const { label, value, onSearch } = props;
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={256}
      value={value}
      onInput={(event) => onSearch(event.currentTarget.value)}
    />
  );
}
