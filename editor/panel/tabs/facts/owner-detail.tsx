import type { JSX } from 'preact';
import { DetailBar } from '../../common/browser';
import { useForget } from '../../forget/use-forget';
import type { TabProps } from '../../tab-props';
import { FactList } from './fact-list';
import { type FactOwner, ownerLabel } from './fact-owner';

/** The facts of one session, user or group, and the way to forget them altogether. */
export function OwnerDetail({
  tab,
  owner,
  onClose,
}: {
  tab: TabProps;
  owner: FactOwner;
  onClose(): void;
}): JSX.Element {
  const forget = useForget(tab, owner);
  return (
    <>
      <DetailBar title={ownerLabel(owner)} onBack={onClose}>
        {forget.button}
      </DetailBar>
      {forget.outcome}
      <FactList tab={tab} owner={owner} />
    </>
  );
}
