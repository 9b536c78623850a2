import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../../ui/messages';
import { useTask } from '../../ui/use-request';
import { Button, Failure } from '../../ui/widgets';
import type { TabProps } from '../tab-props';
import { type Erased, type ForgetChoice, type ForgetTarget, reportOf } from './forget-choices';
import { ForgetDialog } from './forget-dialog';

/** The Forget button for a bar, and what goes below that bar: its question, or why nothing was erased. */
export function useForget(tab: TabProps, target: ForgetTarget): { button: JSX.Element | false; outcome: JSX.Element } {
  const [isAsking, setAsking] = useState(false);
  const task = useTask();
  async function forget(subject: ForgetChoice['subject']): Promise<void> {
    const report = reportOf(await tab.api.send<Erased>('POST', 'forget', subject));
    if (report === undefined) throw new Error(t('forget.nothing'));
    tab.onForgotten(report);
  }
  function onAnswer(subject?: ForgetChoice['subject']): void {
    setAsking(false);
    if (subject) task.run(() => forget(subject));
  }
  const icon = task.busy ? 'spinner fa-spin' : 'eraser';
  return {
    button: tab.canWrite && (
      <Button icon={icon} title={t('forget.ask')} aria-label={t('forget.ask')} onClick={() => setAsking(!task.busy)}>
        <span class="am-forget-label">{t('forget.ask')}</span>
      </Button>
    ),
    outcome: (
      <>
        {isAsking && <ForgetDialog tab={tab} target={target} onAnswer={onAnswer} />}
        <Failure error={task.error} />
      </>
    ),
  };
}
