import type { JSX } from 'preact';
import { useCallback, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { t } from '../common/messages';
import { Button } from '../common/widgets';
import type { TabProps } from '../tab-props';

type Question = Parameters<TabProps['confirm']>[0] & { answer(agreed: boolean): void };

function ConfirmDialog({ title, text, action, answer }: Question): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class="am-confirm"
      role="alertdialog"
      aria-label={title}
      onClose={(event) => answer(event.currentTarget.returnValue === 'agreed')}
    >
      <h3>{title}</h3>
      <p>{text}</p>
      <form method="dialog" class="am-actions">
        <Button type="submit">{t('common.cancel')}</Button>
        <Button type="submit" value="agreed" primary>
          {action}
        </Button>
      </form>
    </dialog>
  );
}

/** The function that asks, and the dialog to render. Cancel has the focus, and Escape cancels. */
export function useConfirm(): [TabProps['confirm'], JSX.Element | undefined] {
  const [question, setQuestion] = useState<Question>();
  const confirm = useCallback<TabProps['confirm']>(
    (asked) =>
      new Promise((resolve) => {
        function answer(agreed: boolean): void {
          setQuestion(undefined);
          resolve(agreed);
        }
        setQuestion({ ...asked, answer });
      }),
    [],
  );
  return [confirm, question && <ConfirmDialog {...question} />];
}
