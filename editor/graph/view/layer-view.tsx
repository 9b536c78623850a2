import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useRequest } from '../../ui/use-request';
import { EntityDetails } from '../details/entity-details';
import { NoteDetails } from '../details/note-details';
import { RelationshipDetails } from '../details/relationship-details';
import { EntityForm } from '../forms/entity-form';
import { MergeForm } from '../forms/merge-form';
import { NoteForm } from '../forms/note-form';
import { RelationshipForm } from '../forms/relationship-form';
import { type JobList, JobsPane } from '../panes/jobs-pane';
import { LayersPane } from '../panes/layers-pane';
import { NotesPane } from '../panes/notes-pane';
import { ShortcutsPane } from '../panes/shortcuts-pane';
import { commandsOf } from './commands';
import { editsOf } from './edits';
import { Footer } from './footer';
import { NoticeBar } from './notice-bar';
import { Stage } from './stage';
import { TimeBar } from './time-bar';
import { Toolbar } from './toolbar';
import { useErasures } from './use-erasures';
import { type Frame, isForm, type Place, useExplorer } from './use-explorer';
import { handleKey, usePictureFocus } from './use-keyboard';

const DETAILS = { entity: EntityDetails, relationship: RelationshipDetails, note: NoteDetails };

interface Props {
  frame: Frame;
  place: Place;
  takeFocus: boolean;
}

export function LayerView({ frame, place: { layer, subject }, takeFocus }: Props): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const explorer = useExplorer(frame, layer);
  const { tab, pane, selected, revision } = explorer;
  useErasures(explorer, root);
  const edits = editsOf(explorer);
  const commands = commandsOf(explorer, edits, root);
  const jobs = useRequest(() => tab.api.get<JobList>('jobs'), tab.visible, [revision, tab.revisions.conversation]);
  usePictureFocus(root, takeFocus);
  useLayoutEffect(() => {
    if (isForm(pane)) frame.go({ layer });
  }, [pane]);
  useLayoutEffect(() => {
    if (!subject) return;
    explorer.openPane(null);
    explorer.reveal(subject);
  }, [subject]);

  function side(): JSX.Element | null {
    const form = { explorer, edits, onClose: commands.close };
    switch (pane?.kind) {
      case 'entity':
        return <EntityForm {...form} entity={pane.entity} />;
      case 'merge':
        return <MergeForm {...form} entity={pane.entity} />;
      case 'relationship':
        return <RelationshipForm {...form} opened={pane.relationship} from={pane.source} />;
      case 'note':
        return <NoteForm {...form} opened={pane.note} firstAbout={pane.about} />;
      case 'layers':
        return <LayersPane explorer={explorer} />;
      case 'jobs':
        return <JobsPane explorer={explorer} list={jobs.data} />;
      case 'shortcuts':
        return <ShortcutsPane explorer={explorer} />;
    }
    if (!selected)
      return explorer.noteList && <NotesPane explorer={explorer} commands={commands} list={explorer.noteList} />;
    const Details = DETAILS[selected.kind];
    return <Details key={selected.id} id={selected.id} explorer={explorer} commands={commands} />;
  }

  return (
    <div class="amg" ref={root} tabIndex={-1} onKeyDown={(event) => handleKey(event, explorer, commands)}>
      <Toolbar explorer={explorer} commands={commands} edits={edits} />
      {explorer.moment !== 'now' && <TimeBar explorer={explorer} />}
      <div class="amg-body">
        <Stage explorer={explorer} commands={commands} />
        {side()}
      </div>
      <div class="amg-bottom">
        <Footer explorer={explorer} commands={commands} jobs={jobs.data} />
        <NoticeBar explorer={explorer} commands={commands} />
      </div>
    </div>
  );
}
