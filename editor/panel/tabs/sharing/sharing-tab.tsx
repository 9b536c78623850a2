import type { JSX } from 'preact';
import { editNode } from '../../../canvas/edit-node';
import { flowLabel, nodeLabel } from '../../../canvas/flow-nodes';
import { parseShares, type Share, shareProblem, sharesOf, sharesReceivedBy } from '../../../sharing/shares';
import { FlowEdit, Section, whyReadOnly } from '../../common/flow-edit';
import { dotted } from '../../../ui/format';
import { t } from '../../../ui/messages';
import { Notice } from '../../../ui/widgets';
import { GivenShare } from './given-share';
import { ShareForm } from './share-form';

function Received({ owner, share }: { owner: Red.Node; share: Share }): JSX.Element {
  const problem = shareProblem(owner, share);
  const open = (): void => RED.events.emit('agent-memory:open', { nodeId: owner.id, tab: 'sharing' });
  return (
    <li class="am-card">
      <button type="button" class="am-link am-clip" onClick={open}>
        {nodeLabel(owner)}
      </button>
      <span class="am-hint">
        {dotted(flowLabel(owner.z), t(share.permission === 'write' ? 'sharing.write' : 'sharing.read'))}
      </span>
      {problem && <Notice kind="warning">{t(`sharing.problem.${problem}`)}</Notice>}
    </li>
  );
}

export function SharingTab({ node }: { node: Red.Node }): JSX.Element {
  const shares = sharesOf(node);
  const received = sharesReceivedBy(node);
  const isEditable = !whyReadOnly(node);
  const save = (memoryShares: Share[]): void => editNode(node, { memoryShares });
  return (
    <FlowEdit node={node}>
      <Section title={t('sharing.title')} hint={t('sharing.help')}>
        {!parseShares(node.memoryShares) && <Notice kind="warning">{t('sharing.notAList')}</Notice>}
        <ul class="am-cards">
          {shares.map((share, index) => (
            <GivenShare
              key={`${index} ${share.peerCanvasNodeId}`}
              owner={node}
              share={share}
              disabled={!isEditable}
              onChange={(changed) => save(changed ? shares.with(index, changed) : shares.toSpliced(index, 1))}
            />
          ))}
        </ul>
        {isEditable && <ShareForm owner={node} onAdd={(share) => save([...shares, share])} />}
      </Section>
      <Section title={t('sharing.received')} hint={received.length > 0 ? undefined : t('sharing.noneReceived')}>
        <ul class="am-cards">
          {received.map((entry, index) => (
            <Received key={index} {...entry} />
          ))}
        </ul>
      </Section>
    </FlowEdit>
  );
}
