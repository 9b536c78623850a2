import type { ComponentChildren, JSX } from 'preact';
import { IconButton } from '../../ui/widgets';
import { t } from '../text';

interface Props {
  title: string;
  badge?: JSX.Element;
  buttons?: ComponentChildren;
  /** Details leave most of the picture in sight; a task takes the room that it needs. */
  role: 'details' | 'task';
  onClose?(): void;
  children?: ComponentChildren;
}

export function SidePane({ title, badge, buttons, role, onClose, children }: Props): JSX.Element {
  return (
    <section class={`amg-pane amg-pane-${role}`} aria-label={title}>
      <header>
        {badge}
        <h3 class="am-grow" title={title}>
          {title}
        </h3>
        {buttons}
        <IconButton quiet icon="times" label={t('close')} onClick={onClose} />
      </header>
      {children}
    </section>
  );
}
