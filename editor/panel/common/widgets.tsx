import type { ComponentChildren, JSX } from 'preact';
import { t } from './messages';
import type { Loaded } from './use-request';

export function Icon({ name }: { name: string }): JSX.Element {
  return <i class={`fa fa-${name}`} aria-hidden="true" />;
}

type ButtonProps = JSX.IntrinsicElements['button'] & { icon?: string; primary?: boolean };

export function Button({ icon, primary, children, ...rest }: ButtonProps): JSX.Element {
  return (
    <button type="button" class={primary ? 'am-button am-primary' : 'am-button'} {...rest}>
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
