import type { JSX } from 'preact';
import { flowLabel, nodeLabel } from '../../../canvas/flow-nodes';
import { peerOf, type Share, shareProblem } from '../../../sharing/shares';
import { t } from '../../../ui/messages';
import { Button, IconButton, Notice } from '../../../ui/widgets';
import { ShareTerms } from './share-terms';

interface Props {
  owner: Red.Node;
  share: Share;
  disabled: boolean;
  /** Without a share, it is removed. */
  onChange(share?: Share): void;
}

export function GivenShare({ owner, share, disabled, onChange }: Props): JSX.Element {
  const peer = peerOf(share);
  const name = peer ? nodeLabel(peer) : String(share.peerCanvasNodeId);
  const problem = shareProblem(owner, share);
  const change = (changes: Partial<Share>): void => onChange({ ...share, ...changes });
  return (
    <li class="am-card" aria-label={name}>
      <div class="am-card-title">
        <strong class="am-clip" title={name}>
          {name}
        </strong>
        <span class="am-hint am-clip">{flowLabel(peer?.z)}</span>
        <IconButton
          quiet
          icon="times"
          label={t('sharing.remove', { name })}
          disabled={disabled}
          // The second click of a double click would land on the next share.
          onClick={(event) => event.detail < 2 && onChange()}
        />
      </div>
      {problem && (
        <Notice kind="warning">
          <span>{t(`sharing.problem.${problem}`)}</span>
          {problem === 'misplaced' && !disabled && (
            <Button onClick={() => change({ peerWorkflowId: peer?.z })}>{t('sharing.repair')}</Button>
          )}
        </Notice>
      )}
      {peer && <ShareTerms owner={owner} peer={peer} terms={share} disabled={disabled} onChange={change} />}
    </li>
  );
}
