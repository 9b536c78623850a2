import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { OwnerView, PassageView } from '../../../../lib/memory/documents/document-views';
import { DetailBar } from '../../common/browser';
import { dotted } from '../../../ui/format';
import { t } from '../../../ui/messages';
import { usePages } from '../../common/use-pages';
import { useTask } from '../../../ui/use-request';
import { Button, Empty, Failure, IconButton, LoadState, ShowMore } from '../../../ui/widgets';
import type { TabProps } from '../../tab-props';
import { ownerLabel, placeLabel } from './labels';

const EARLIER_PASSAGES = 10;

export interface ChosenDocument {
  documentId: string;
  name: string;
  owner: OwnerView;
  /** Of the passage that a search found. */
  place?: number;
}

interface Props {
  tab: TabProps;
  chosen: ChosenDocument;
  onClose(): void;
}

export function DocumentDetail({ tab, chosen: { documentId, name, owner, place }, onClose }: Props): JSX.Element {
  const [first, setFirst] = useState(place ?? 0);
  const passages = usePages<PassageView>(tab, `documents/${encodeURIComponent(documentId)}/passages`, {
    cursor: first,
  });
  const deletion = useTask();
  async function remove(): Promise<void> {
    const question = { title: t('documents.deleteTitle', { name }), text: t('documents.deleteText') };
    if (!(await tab.confirm({ ...question, action: t('common.delete') }))) return;
    await tab.api.send('DELETE', 'documents', { name, ...owner });
    onClose();
  }
  const isGone = passages.data?.length === 0;
  return (
    <>
      <DetailBar title={name} onBack={onClose}>
        {tab.canWrite && !isGone && (
          <IconButton icon="trash-o" label={t('documents.delete', { name })} onClick={() => deletion.run(remove)} />
        )}
      </DetailBar>
      <Failure error={deletion.error} />
      <div class="am-scroll am-column">
        <LoadState of={passages} />
        {isGone ? (
          <Empty icon="file-text-o" title={t('documents.gone')} />
        ) : (
          <p class="am-hint am-passage">
            {dotted(ownerLabel(owner) || t('documents.kind.everyone'), passages.data?.[0]?.url)}
          </p>
        )}
        {first > 0 && !isGone && (
          <div class="am-more">
            <Button onClick={() => setFirst(Math.max(0, first - EARLIER_PASSAGES))}>{t('documents.earlier')}</Button>
          </div>
        )}
        {passages.data?.map((passage) => (
          <article key={passage.id} class="am-passage" aria-current={passage.place === place}>
            <span class="am-hint">{dotted(passage.place + 1, placeLabel(passage))}</span>
            <p dir="auto">{passage.text}</p>
          </article>
        ))}
        <ShowMore of={passages} />
      </div>
    </>
  );
}
