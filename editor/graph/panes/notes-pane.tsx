import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { NOTE_KINDS } from '../../../lib/graph/model/types';
import { t as common } from '../../ui/messages';
import { useRequest } from '../../ui/use-request';
import { LoadState, SearchBox } from '../../ui/widgets';
import type { NoteQuery } from '../data/layer-api';
import { dayIn, whenText } from '../dates';
import { t } from '../text';
import type { Commands } from '../view/commands';
import type { Explorer } from '../view/use-explorer';
import { CommandButton } from '../widgets/command-button';
import { NoteRows } from '../widgets/note-rows';
import { SidePane } from '../widgets/side-pane';

interface Props {
  explorer: Explorer;
  commands: Commands;
  list: NonNullable<Explorer['noteList']>;
}

export function NotesPane({ explorer, commands, list }: Props): JSX.Element {
  const { tab, api, revision, listNotes } = explorer;
  const { kind, q = '', pages } = list;
  const at = kind === 'wish' ? undefined : dayIn(explorer.moment);
  const found = useRequest(() => api.notes({ kind, q, at }, pages), tab.visible, [kind, q, at, pages, revision]);
  const filter = (change: NoteQuery): void => listNotes({ ...list, ...change, pages: 1 });
  const area = useRef<HTMLDivElement>(null);
  // Not the search box, where the graph's keys would be typed as text.
  useLayoutEffect(() => area.current?.focus(), []);
  const add = tab.canWrite && <CommandButton quiet command="addNote" icon="plus" commands={commands} />;
  return (
    <SidePane role="task" title={t('command.notes')} buttons={add} onClose={commands.close}>
      <div class="am-scroll" ref={area} tabIndex={-1}>
        <div class="amg-row amg-filter">
          <SearchBox label={t('notes.search')} value={q} onSearch={(text) => filter({ q: text })} />
          <select
            aria-label={t('notes.filter')}
            value={kind ?? ''}
            onChange={({ currentTarget }) => filter({ kind: NOTE_KINDS.find((each) => each === currentTarget.value) })}
          >
            <option value="">{t('notes.all')}</option>
            {NOTE_KINDS.map((each) => (
              <option key={each} value={each}>
                {t(`notes.filters.${each}`)}
              </option>
            ))}
          </select>
        </div>
        {at && <p class="am-hint">{t('notes.onDay', { day: whenText(at) })}</p>}
        <LoadState of={found} />
        {found.data && (
          <NoteRows explorer={explorer} list={found.data} onMore={() => listNotes({ ...list, pages: pages + 1 })} />
        )}
        {found.data?.total === 0 && (
          <p class="am-hint">{q || at || kind ? common('common.noMatch') : t('notes.none')}</p>
        )}
      </div>
    </SidePane>
  );
}
