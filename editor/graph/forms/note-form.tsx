import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { distinct } from '../../../lib/common/collections';
import { groupOfSession } from '../../../lib/common/ids';
import { NOTE_KINDS } from '../../../lib/graph/model/types';
import type { NoteSummary } from '../../../lib/graph/view/view-types';
import { markTyped } from '../../ui/typed-forms';
import { IconButton } from '../../ui/widgets';
import { dayIn, dayOf, typedWhen } from '../dates';
import { t } from '../text';
import { EntityPicker } from '../widgets/entity-picker';
import { wisherOf } from '../widgets/note-rows';
import { EditForm, type FormProps, FormRow, TextRow } from './edit-form';

interface Props extends FormProps {
  opened?: NoteSummary;
  /** The entity that a new note starts out being about. */
  firstAbout?: string;
}

export function NoteForm({ opened, firstAbout, ...form }: Props): JSX.Element {
  const { explorer, edits } = form;
  const { layer } = explorer;
  const firstDate = opened ? opened.time && dayOf(opened.time) : dayIn(explorer.moment);
  const [kind, setKind] = useState(opened?.kind ?? (firstAbout ? undefined : explorer.noteList?.kind) ?? 'event');
  const [text, setText] = useState(opened?.text ?? '');
  const [date, setDate] = useState(firstDate ?? '');
  const [about, setAbout] = useState(opened?.about ?? (firstAbout ? [firstAbout] : []));
  const [userId, setUserId] = useState('');
  const [sessionId, setSessionId] = useState('');
  const aboutArea = useRef<HTMLDivElement>(null);

  function eventFields(): { time: string | null; about: string[] } {
    const unpicked = aboutArea.current?.querySelector('input')?.value.trim();
    if (unpicked) throw new Error(t('problem.about', { text: unpicked }));
    return { time: opened && date === firstDate ? opened.time : typedWhen(t('field.date'), date), about };
  }

  async function save(): Promise<void> {
    if (!text.trim()) throw new Error(t('problem.text'));
    const ownSession = groupOfSession(layer.sessionId) === null ? layer.sessionId : null;
    const wisher = {
      userId: layer.userId ?? (userId.trim() || null),
      sessionId: ownSession ?? (sessionId.trim() || null),
    };
    const fields = kind === 'event' ? eventFields() : { wisher };
    await edits.apply({ action: 'saveNote', id: opened?.id, kind, text, ...fields }, text.trim());
  }

  function removeAbout(name: string): void {
    markTyped(aboutArea.current);
    setAbout(about.filter((other) => other !== name));
  }

  const eventRows = (
    <>
      <TextRow label={t('field.date')} value={date} placeholder={t('form.dateHint')} onInput={setDate} />
      <FormRow label={t('field.about')}>
        <div ref={aboutArea}>
          {about.map((name) => (
            <div key={name} class="amg-row">
              <span class="am-grow">{name}</span>
              <IconButton
                quiet
                icon="times"
                label={t('form.removeAbout', { name })}
                onClick={() => removeAbout(name)}
              />
            </div>
          ))}
          <EntityPicker
            explorer={explorer}
            label={t('field.about')}
            placeholder={t('form.aboutHint')}
            onPick={({ name }) => setAbout(distinct([...about, name]))}
          />
        </div>
      </FormRow>
    </>
  );
  const wishRows = opened ? (
    <FormRow label={t('field.whose')}>
      <span>{wisherOf(opened)}</span>
    </FormRow>
  ) : (
    <>
      {layer.userId === null && (
        <TextRow label={t('field.user')} value={userId} placeholder={t('form.userHint')} onInput={setUserId} />
      )}
      {layer.userId === null && layer.sessionId === null && (
        <TextRow
          label={t('field.session')}
          value={sessionId}
          placeholder={t('form.sessionHint')}
          onInput={setSessionId}
        />
      )}
    </>
  );
  return (
    <EditForm {...form} title={t(opened ? 'form.editNote' : 'command.addNote')} onSave={save}>
      {!opened && (
        <FormRow label={t('field.kind')}>
          <select
            aria-label={t('field.kind')}
            value={kind}
            onChange={({ currentTarget }) => setKind(currentTarget.value as typeof kind)}
          >
            {NOTE_KINDS.map((each) => (
              <option key={each} value={each}>
                {t(`notes.kind.${each}`)}
              </option>
            ))}
          </select>
        </FormRow>
      )}
      <FormRow label={t('field.text')}>
        <textarea
          dir="auto"
          rows={3}
          aria-label={t('field.text')}
          placeholder={t(`form.${kind}Hint`)}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
      </FormRow>
      {kind === 'event' ? eventRows : wishRows}
    </EditForm>
  );
}
