import type { JSX } from 'preact';
import { type Command, keyLabel } from '../shortcuts';
import { t } from '../text';
import type { Commands } from '../view/commands';

interface Props {
  label: string;
  icon?: string;
  title?: string;
  /** Without it the button is greyed out, but keeps the focus, which a disabled one would drop. */
  onClick?: () => void;
}

export function Icon({ name }: { name?: string }): JSX.Element {
  return <i class={`fa fa-fw ${name ? `fa-${name}` : ''}`} aria-hidden="true" />;
}

export function Button({ label, icon, title, look, onClick }: Props & { look?: 'warning' }): JSX.Element {
  return (
    <button type="button" class="am-button" data-look={look} title={title} aria-disabled={!onClick} onClick={onClick}>
      {icon && <Icon name={icon} />}
      <span class="amg-clip">{label}</span>
    </button>
  );
}

/** `caption` shows beside the icon where there is room. */
export function IconButton({ label, icon, title, caption, onClick }: Props & { caption?: string }): JSX.Element {
  return (
    <button
      type="button"
      class="am-button amg-icon-button"
      aria-label={label}
      title={title ?? label}
      aria-disabled={!onClick}
      onClick={onClick}
    >
      <Icon name={icon} />
      {caption && <span class="amg-wide-only">{caption}</span>}
    </button>
  );
}

export function CommandButton(props: {
  command: Command;
  commands: Commands;
  icon: string;
  caption?: string;
}): JSX.Element {
  const { command, commands, ...look } = props;
  const label = t(`command.${command}`);
  return <IconButton {...look} label={label} title={`${label} (${keyLabel(command)})`} onClick={commands[command]} />;
}
