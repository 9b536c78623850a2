import type { JSX } from 'preact';
import type { GraphView } from '../../../lib/graph/view/view-types';
import { counted } from '../../ui/messages';
import { Button } from '../../ui/widgets';
import { dayIn } from '../dates';
import type { JobList } from '../panes/jobs-pane';
import { layerIcon, layerName, t } from '../text';
import { CommandButton } from '../widgets/command-button';
import type { Commands } from './commands';
import { type Explorer, isForm } from './use-explorer';

/** What the picture leaves out, if anything. */
function partOf({ entities, relationships, totals }: GraphView): string | undefined {
  const part = (key: string, shown: number, total: number): string | undefined =>
    shown < total ? t(key, { shown: shown.toLocaleString(), total: total.toLocaleString() }) : undefined;
  return (
    part('partial', entities.length, totals.entities) ??
    part('partialRelationships', relationships.length, totals.relationships)
  );
}

function Totals({ view }: { view: GraphView }): JSX.Element {
  const part = partOf(view);
  const whole = `${counted('entities', view.totals.entities)}, ${counted('relationships', view.totals.relationships)}`;
  return (
    <span class="amg-totals am-clip" title={part ? `${whole}. ${t('partialHint')}` : whole}>
      {part ?? whole}
      {part && <span class="amg-wide-only">. {t('partialHint')}</span>}
    </span>
  );
}

interface Props {
  explorer: Explorer;
  commands: Commands;
  jobs?: JobList;
}

export function Footer({ explorer, commands, jobs }: Props): JSX.Element {
  const { pane, openPane, view, layer, moment } = explorer;
  const toggle = (kind: 'layers' | 'jobs'): (() => void) | undefined =>
    isForm(pane) ? undefined : () => openPane(pane?.kind === kind ? null : { kind });
  return (
    <div class="amg-footer">
      <Button icon={layerIcon(layer)} title={t('layer.choose')} onClick={toggle('layers')}>
        <span class="am-clip">{layerName(layer)}</span>
      </Button>
      <CommandButton
        command="chooseDay"
        icon="calendar"
        caption={t('command.chooseDay')}
        pressed={Boolean(dayIn(moment))}
        commands={commands}
      />
      {view.data && <Totals view={view.data} />}
      {jobs && jobs.pending > 0 && (
        <i class="fa fa-hourglass-half" role="img" title={t('jobs.pending', { jobs: counted('jobs', jobs.pending) })} />
      )}
      {jobs && jobs.failed > 0 && (
        <Button data-look="warning" icon="exclamation-triangle" onClick={toggle('jobs')}>
          {t('jobs.failed', { amount: jobs.failed })}
        </Button>
      )}
    </div>
  );
}
