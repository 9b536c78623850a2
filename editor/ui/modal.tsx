import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t } from './messages';
import { Button } from './widgets';

interface Props {
  title: string;
  /** The label of the button that agrees. */
  action: string;
  onAnswer(agreed: boolean): void;
  children: ComponentChildren;
}

/** A question that must be answered. Cancel has the focus, and Escape cancels. */
export function Modal({ title, action, onAnswer, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class="am-confirm"
      role="alertdialog"
      aria-label={title}
      onClose={(event) => onAnswer(event.currentTarget.returnValue === 'agreed')}
    >
      <h3>{title}</h3>
      {children}
      <form method="dialog" class="am-actions">
        <Button type="submit" autofocus>
          {t('common.cancel')}
        </Button>
        <Button type="submit" value="agreed" primary>
          {action}
        </Button>
      </form>
    </dialog>
  );
}
