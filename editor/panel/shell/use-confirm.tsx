import type { JSX } from 'preact';
import { useCallback, useState } from 'preact/hooks';
import { Modal } from '../../ui/modal';
import type { TabProps } from '../tab-props';

type Question = Parameters<TabProps['confirm']>[0] & { answer(agreed: boolean): void };

/** The function that asks, and the dialog to render. */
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
  const dialog = question && (
    <Modal title={question.title} action={question.action} onAnswer={question.answer}>
      <p>{question.text}</p>
    </Modal>
  );
  return [confirm, dialog];
}
