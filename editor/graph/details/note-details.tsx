import type { JSX } from 'preact';
import { Icon, LoadState } from '../../ui/widgets';
import { whenText } from '../dates';
import { t } from '../text';
import { NOTE_ICONS, wisherOf } from '../widgets/note-rows';
import { SidePane } from '../widgets/side-pane';
import { EditButtons, Entry } from './parts';
import { Sources } from './sources';
import { type DetailsProps, useDetails } from './use-details';

export function NoteDetails({ id, explorer, commands }: DetailsProps): JSX.Element {
  const details = useDetails(explorer, () => explorer.api.note(id));
  const note = details.data;

  /** A note holds names, not ids. The search puts an exact name or alias first. */
  async function follow(name: string): Promise<void> {
    const [entity] = (await explorer.api.search(name)).entities;
    if (!entity || entity.match) throw new Error(t('details.noEntity', { name }));
    explorer.reveal({ kind: 'entity', id: entity.id });
  }

  return (
    <SidePane
      role="details"
      title={t(note ? `notes.kind.${note.kind}` : 'notes.title')}
      badge={note && <Icon name={NOTE_ICONS[note.kind]} />}
      buttons={<EditButtons explorer={explorer} commands={commands} />}
      onClose={commands.close}
    >
      <div class="am-scroll">
        <LoadState of={details} />
        {note && (
          <>
            <p dir="auto">{note.text}</p>
            <dl>
              {note.kind === 'wish' ? (
                <Entry name={t('field.whose')}>{wisherOf(note)}</Entry>
              ) : (
                <Entry name={t('field.date')}>{note.time ? whenText(note.time) : t('notes.noDate')}</Entry>
              )}
              {note.about.length > 0 && (
                <Entry name={t('field.about')}>
                  {note.about.map((name) => (
                    <div key={name}>
                      <button type="button" class="am-link" onClick={() => explorer.attempt(() => follow(name))}>
                        {name}
                      </button>
                    </div>
                  ))}
                </Entry>
              )}
            </dl>
            <Sources explorer={explorer} subject={{ kind: 'note', id }} latest={note} />
          </>
        )}
      </div>
    </SidePane>
  );
}
