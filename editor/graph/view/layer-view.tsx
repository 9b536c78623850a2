import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Layer } from '../../../lib/memory/audience';
import type { TabProps } from '../../panel/tab-props';
import { useRemote } from '../data/use-remote';
import { EntityDetails } from '../details/entity-details';
import { RelationshipDetails } from '../details/relationship-details';
import { EntityForm } from '../forms/entity-form';
import { MergeForm } from '../forms/merge-form';
import { RelationshipForm } from '../forms/relationship-form';
import { type JobList, JobsPane } from '../panes/jobs-pane';
import { LayersPane } from '../panes/layers-pane';
import { ShortcutsPane } from '../panes/shortcuts-pane';
import { commandsOf, isForm } from './commands';
import { Footer } from './footer';
import { NoticeBar } from './notice-bar';
import { Stage } from './stage';
import { Toolbar } from './toolbar';
import { useEdits } from './use-edits';
import { useExplorer } from './use-explorer';
import { handleKey, useFocusKeeper } from './use-keyboard';

interface Props {
  tab: TabProps;
  layer: Layer;
  takeFocus: boolean;
  onLayer(layer: Layer): void;
}

export function LayerView({ tab, layer, takeFocus, onLayer }: Props): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const explorer = useExplorer(tab, layer);
  const edits = useEdits(explorer);
  const commands = commandsOf(explorer, edits, () =>
    root.current?.querySelector<HTMLElement>('.amg-search input')?.focus(),
  );
  const { pane, selected, revision } = explorer;
  const jobs = useRemote(() => tab.api.get<JobList>('jobs'), [revision, tab.revisions.conversation], tab.visible);
  useFocusKeeper(root, takeFocus);
  useLayoutEffect(() => {
    if (isForm(pane)) onLayer(layer);
  }, [pane]);

  function side(): JSX.Element | null {
    switch (pane?.kind) {
      case 'entity':
        return <EntityForm explorer={explorer} edits={edits} entity={pane.entity} />;
      case 'merge':
        return <MergeForm explorer={explorer} edits={edits} entity={pane.entity} />;
      case 'relationship':
        return <RelationshipForm explorer={explorer} edits={edits} opened={pane.relationship} from={pane.source} />;
      case 'layers':
        return <LayersPane explorer={explorer} onLayer={onLayer} />;
      case 'jobs':
        return <JobsPane explorer={explorer} jobs={jobs.data?.jobs ?? []} />;
      case 'shortcuts':
        return <ShortcutsPane explorer={explorer} />;
    }
    if (!selected) return null;
    const Details = selected.kind === 'entity' ? EntityDetails : RelationshipDetails;
    return <Details key={selected.id} id={selected.id} explorer={explorer} commands={commands} />;
  }

  return (
    <div class="amg" ref={root} tabIndex={-1} onKeyDown={(event) => handleKey(event, explorer, commands)}>
      <Toolbar explorer={explorer} commands={commands} />
      <div class="amg-body">
        <Stage explorer={explorer} commands={commands} />
        {side()}
      </div>
      <div class="amg-bottom">
        <Footer explorer={explorer} jobs={jobs.data} />
        <NoticeBar explorer={explorer} onUndo={commands.undo} />
      </div>
    </div>
  );
}
