import type { JSX } from 'preact';
import { DetailBar } from '../../common/browser';
import { t } from '../../common/messages';
import { useTask } from '../../common/use-request';
import { Button, Failure } from '../../common/widgets';
import type { TabProps } from '../../tab-props';
import { FactList } from './fact-list';
import { factOwner, ownerLabel } from './fact-owner';

/** One session's or user's facts, and the way to forget them altogether. */
export function OwnerDetail({ tab, id, onClose }: { tab: TabProps; id: string; onClose(): void }): JSX.Element {
  const { scope } = tab.agent;
  const owner = factOwner(scope, id);
  const name = ownerLabel(scope, id);
  const forgetting = useTask();
  async function forget(): Promise<void> {
    const title = t(`facts.${scope}.forgetTitle`, { name });
    if (!(await tab.confirm({ title, text: t(`facts.${scope}.forgetText`), action: t('facts.forget') }))) return;
    forgetting.run(() => tab.api.send('POST', 'forget', owner).then(onClose));
  }
  return (
    <>
      <DetailBar title={name} onBack={onClose}>
        {tab.canWrite && (
          <Button icon={forgetting.busy ? 'spinner fa-spin' : 'eraser'} title={t('facts.forgetAsk')} onClick={forget}>
            <span class="am-forget-label">{t('facts.forgetAsk')}</span>
          </Button>
        )}
      </DetailBar>
      <Failure error={forgetting.error} />
      <FactList tab={tab} owner={owner} />
    </>
  );
}
