import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { DocumentView, FoundPassage } from '../../../../lib/memory/documents/document-views';
import { Browser, Row } from '../../common/browser';
import { dotted, shortTime } from '../../../ui/format';
import { counted, t } from '../../../ui/messages';
import { usePages } from '../../common/use-pages';
import { Button, Empty, LoadState, SearchBox, ShowMore } from '../../../ui/widgets';
import type { TabProps } from '../../tab-props';
import { AudienceForm, EVERYONE, termsOf } from './audience-form';
import { type ChosenDocument, DocumentDetail } from './document-detail';
import './documents.css';
import { DropArea } from './drop-area';
import { ownerLabel, placeLabel } from './labels';
import { UploadList } from './upload-list';
import { useUploads } from './use-uploads';

const FOUND_PASSAGES = 20;

interface ListProps {
  tab: TabProps;
  chosen: ChosenDocument | undefined;
  onChoose(chosen: ChosenDocument): void;
}

function DocumentList({ tab, chosen, onChoose }: ListProps): JSX.Element {
  const documents = usePages<DocumentView>(tab, 'documents');
  return (
    <>
      <LoadState of={documents} />
      {documents.data?.map(({ id, name, owner, pages, passages, learn, updatedAt }) => (
        <Row
          key={id}
          title={name}
          aside={shortTime(updatedAt)}
          text={dotted(
            ownerLabel(owner),
            pages && counted('pages', pages),
            counted('passages', passages),
            learn && t('documents.learnt'),
          )}
          chosen={chosen?.documentId === id}
          onOpen={() => onChoose({ documentId: id, name, owner })}
        />
      ))}
      {documents.data?.length === 0 && (
        <Empty
          icon="file-text-o"
          title={t('documents.none')}
          text={tab.canWrite ? t('documents.noneHelp') : undefined}
        />
      )}
      <ShowMore of={documents} />
    </>
  );
}

function FoundList({ tab, chosen, onChoose, search }: ListProps & { search: string }): JSX.Element {
  const found = usePages<FoundPassage>(tab, 'passages', { search, limit: FOUND_PASSAGES });
  return (
    <div class="am-found am-column">
      <LoadState of={found} />
      {found.data?.map((passage) => (
        <Row
          key={passage.id}
          title={dotted(
            passage.name,
            placeLabel({ ...passage, heading: passage.heading?.split(' > ').at(-1) ?? null }),
          )}
          aside={ownerLabel(passage.owner)}
          text={passage.text}
          chosen={chosen?.documentId === passage.documentId && chosen.place === passage.place}
          onOpen={() => onChoose(passage)}
        />
      ))}
      {found.data?.length === 0 && <Empty icon="search" title={t('common.noMatch')} />}
    </div>
  );
}

export function DocumentsTab({ tab }: { tab: TabProps }): JSX.Element {
  const [search, setSearch] = useState('');
  const [chosen, setChosen] = useState<ChosenDocument>();
  const [recipients, setRecipients] = useState(EVERYONE);
  const uploads = useUploads(tab.api);
  const picker = useRef<HTMLInputElement>(null);
  const terms = tab.canWrite ? termsOf(recipients) : undefined;
  function add(files: File[]): void {
    if (!terms) return;
    uploads.add(files, terms);
    setChosen(undefined);
    setSearch('');
  }
  function addPicked({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void {
    add([...(input.files ?? [])]);
    input.value = '';
  }

  const listed = { tab, chosen, onChoose: setChosen };
  const list = (
    <>
      <div class="am-toolbar">
        <SearchBox label={t('documents.search')} value={search} onSearch={setSearch} />
        {tab.canWrite && (
          <Button icon="plus" disabled={!terms} onClick={() => picker.current?.click()}>
            {t('documents.add')}
          </Button>
        )}
        <input ref={picker} type="file" multiple hidden onChange={addPicked} />
      </div>
      {tab.canWrite && <AudienceForm agent={tab.agent} value={recipients} onChange={setRecipients} />}
      <UploadList uploads={uploads} />
      <div class="am-scroll am-column">
        {search.trim() ? <FoundList {...listed} search={search} /> : <DocumentList {...listed} />}
      </div>
    </>
  );
  const detail = chosen && (
    <DocumentDetail
      key={`${chosen.documentId} ${chosen.place}`}
      tab={tab}
      chosen={chosen}
      onClose={() => setChosen(undefined)}
    />
  );
  const refusal = tab.canWrite ? t('documents.nameFirst') : t('error.forbidden');
  return (
    <DropArea
      hint={terms ? t(`documents.drop.${recipients.kind}`, { id: recipients.id }) : refusal}
      onFiles={terms && add}
    >
      <Browser list={list} detail={detail} prompt={t('documents.choose')} />
    </DropArea>
  );
}
