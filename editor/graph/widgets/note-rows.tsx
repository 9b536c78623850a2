import type { JSX } from 'preact';
import type { NoteList, NoteSummary } from '../../../lib/graph/view/view-types';
import { dotted } from '../../ui/format';
import { Icon, ShowMore } from '../../ui/widgets';
import { whenText } from '../dates';
import { layerName, moreOf, t } from '../text';
import type { Explorer } from '../view/use-explorer';

export const NOTE_ICONS = { event: 'calendar-o', wish: 'star-o' };

export function wisherOf({ userId = null, sessionId = null }: NoteSummary): string {
  return layerName({ userId, sessionId });
}

interface Props {
  explorer: Explorer;
  list: NoteList;
  onMore(): void;
}

export function NoteRows({ explorer, list: { notes, total }, onMore }: Props): JSX.Element {
  return (
    <>
      <ul class="amg-notes" aria-label={t('notes.title')}>
        {notes.map((note) => (
          <li key={note.id}>
            <button type="button" onClick={() => explorer.select({ kind: 'note', id: note.id })}>
              <Icon name={NOTE_ICONS[note.kind]} />
              <span dir="auto">{note.text}</span>
              <span class="am-hint">
                {dotted(
                  t(`notes.kind.${note.kind}`),
                  note.kind === 'wish' ? wisherOf(note) : note.time && whenText(note.time),
                )}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {notes.length < total && <ShowMore of={{ showMore: onMore }} label={moreOf(notes.length, total)} />}
    </>
  );
}
