import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { allFlows, flowLabel, nodeLabel, nodesOfType } from '../../../canvas/flow-nodes';
import { canWrite, type Share, sharesOf } from '../../../sharing/shares';
import { t } from '../../../ui/messages';
import { Button, Field } from '../../../ui/widgets';
import { ShareTerms, type Terms } from './share-terms';

const READ_ONLY: Terms = { permission: 'read', allowAnonymous: false };

/** Offers the agents that the owner does not share with yet. */
export function ShareForm({ owner, onAdd }: { owner: Red.Node; onAdd(share: Share): void }): JSX.Element {
  const [wanted, setWanted] = useState<{ flowId?: string; peerId?: string }>({});
  const [wantedTerms, setTerms] = useState(READ_ONLY);
  const taken = [owner.id, ...sharesOf(owner).map((share) => share.peerCanvasNodeId)];
  const candidates = nodesOfType('agent').filter(({ id }) => !taken.includes(id));
  const flowIds = allFlows()
    .map(({ id }) => id)
    .filter((id) => candidates.some(({ z }) => z === id));
  const flowId = flowIds.find((id) => id === wanted.flowId) ?? flowIds[0];
  const peers = candidates.filter(({ z }) => z === flowId);
  const peer = peers.find(({ id }) => id === wanted.peerId) ?? peers[0];
  if (!peer) return <p class="am-hint">{t(taken.length > 1 ? 'sharing.noMorePeers' : 'sharing.noPeers')}</p>;

  const terms: Terms = canWrite(owner, peer) ? wantedTerms : { ...wantedTerms, permission: 'read' };
  const add = (event: Event): void => {
    event.preventDefault();
    onAdd({ peerWorkflowId: flowId, peerCanvasNodeId: peer.id, ...terms });
    setTerms(READ_ONLY);
  };
  return (
    <form class="am-card am-new" aria-label={t('sharing.new')} onSubmit={add}>
      <Field label={t('sharing.flow')}>
        <select value={flowId} onChange={(event) => setWanted({ flowId: event.currentTarget.value })}>
          {flowIds.map((id) => (
            <option key={id} value={id}>
              {flowLabel(id)}
            </option>
          ))}
        </select>
      </Field>
      <Field label={t('panel.agent')}>
        <select value={peer.id} onChange={(event) => setWanted({ flowId, peerId: event.currentTarget.value })}>
          {peers.map((each) => (
            <option key={each.id} value={each.id}>
              {nodeLabel(each)}
            </option>
          ))}
        </select>
      </Field>
      <ShareTerms owner={owner} peer={peer} terms={terms} onChange={(change) => setTerms({ ...terms, ...change })} />
      <div class="am-actions">
        <Button type="submit" icon="plus" onClick={(event) => event.detail > 1 && event.preventDefault()}>
          {t('sharing.add')}
        </Button>
      </div>
    </form>
  );
}
