import type { JSX } from 'preact';
import { Button } from '../../ui/widgets';
import { whenText } from '../dates';
import { layerName, t } from '../text';
import type { Explorer } from '../view/use-explorer';
import { SidePane } from '../widgets/side-pane';

interface FailedJob {
  id: string;
  kind: string;
  sessionId: string;
  userId: string | null;
  error: string | null;
  createdAt: string;
}

/** The answer of the route `jobs`. */
export interface JobList {
  pending: number;
  failed: number;
  jobs: FailedJob[];
}

export function JobsPane({ explorer, list }: { explorer: Explorer; list?: JobList }): JSX.Element {
  const { jobs = [], failed = 0 } = list ?? {};
  const { tab, attempt, refresh, openPane } = explorer;
  const retry = (id?: string): void => attempt(() => tab.api.send('POST', 'jobs/retry', { id }).then(refresh));
  return (
    <SidePane
      role="task"
      title={t('jobs.title')}
      buttons={tab.canWrite && jobs.length > 1 && <Button onClick={() => retry()}>{t('jobs.retryAll')}</Button>}
      onClose={() => openPane(null)}
    >
      <div class="am-scroll">
        <p class="am-hint">{t(jobs.length > 0 ? 'jobs.hint' : 'jobs.none')}</p>
        {failed > jobs.length && <p class="am-hint">{t('jobs.latest', { shown: jobs.length, total: failed })}</p>}
        {jobs.map((job) => (
          <div key={job.id} class="amg-job">
            <div class="amg-row">
              <strong class="am-grow">{t(`jobs.kind.${job.kind}`)}</strong>
              {tab.canWrite && (
                <Button icon="refresh" onClick={() => retry(job.id)}>
                  {t('jobs.retry')}
                </Button>
              )}
            </div>
            <div>{job.error}</div>
            <div class="am-hint">
              {layerName(job)} · {whenText(job.createdAt)}
            </div>
          </div>
        ))}
      </div>
    </SidePane>
  );
}
