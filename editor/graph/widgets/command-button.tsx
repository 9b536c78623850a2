import type { JSX } from 'preact';
import { IconButton } from '../../ui/widgets';
import { type Command, keyLabel } from '../shortcuts';
import { t } from '../text';
import type { Commands } from '../view/commands';

interface Props {
  command: Command;
  commands: Commands;
  icon: string;
  /** Shows beside the icon where there is room. */
  caption?: string;
  /** Is added to the tooltip. */
  detail?: string;
  quiet?: boolean;
  pressed?: boolean;
}

export function CommandButton({ command, commands, caption, detail, pressed, ...look }: Props): JSX.Element {
  const label = t(`command.${command}`);
  const title = `${label} (${keyLabel(command)})${detail ? `: ${detail}` : ''}`;
  return (
    <IconButton {...look} label={label} title={title} aria-pressed={pressed} onClick={commands[command]}>
      {caption && <span class="amg-wide-only amg-caption">{caption}</span>}
    </IconButton>
  );
}
