import type { JSX } from 'preact';
import type { GraphView } from '../../../lib/graph/view/view-types';
import type { JobList } from '../panes/jobs-pane';
import { counted, layerName, t } from '../text';
import { Button } from '../widgets/buttons';
import { isForm } from './commands';
import type { Explorer } from './use-explorer';

function Totals({ view: { entities, totals } }: { view: GraphView }): JSX.Element {
  const partial = entities.length < totals.entities;
  const amounts = { shown: entities.length.toLocaleString(), total: totals.entities.toLocaleString() };
  const whole = `${counted('entities', totals.entities)}, ${counted('relationships', totals.relationships)}`;
  return (
    <span class="amg-totals amg-clip" title={partial ? `${whole}. ${t('partialHint')}` : whole}>
      {partial ? t('partial', amounts) : whole}
      {partial && <span class="amg-wide-only">. {t('partialHint')}</span>}
    </span>
  );
}

export function Footer({ explorer, jobs }: { explorer: Explorer; jobs?: JobList }): JSX.Element {
  const { pane, openPane, view, layer } = explorer;
  const toggle = (kind: 'layers' | 'jobs'): (() => void) | undefined =>
    isForm(pane) ? undefined : () => openPane(pane?.kind === kind ? null : { kind });
  return (
    <div class="amg-footer">
      <Button icon="clone" label={layerName(layer)} title={t('layer.choose')} onClick={toggle('layers')} />
      {view.data && <Totals view={view.data} />}
      {jobs && jobs.pending > 0 && (
        <i class="fa fa-hourglass-half" role="img" title={t('jobs.pending', { jobs: counted('jobs', jobs.pending) })} />
      )}
      {jobs && jobs.failed > 0 && (
        <Button
          look="warning"
          icon="exclamation-triangle"
          label={t('jobs.failed', { amount: jobs.failed })}
          onClick={toggle('jobs')}
        />
      )}
    </div>
  );
}
