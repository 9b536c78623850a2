import type { JSX } from 'preact';
import { layerName, t, timeText } from '../text';
import type { Explorer } from '../view/use-explorer';
import { Button } from '../widgets/buttons';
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

export function JobsPane({ explorer, jobs }: { explorer: Explorer; jobs: FailedJob[] }): JSX.Element {
  const { tab, attempt, refresh, openPane } = explorer;
  const retry = (id?: string): void => attempt(() => tab.api.send('POST', 'jobs/retry', { id }).then(refresh));
  return (
    <SidePane
      role="task"
      title={t('jobs.title')}
      buttons={tab.canWrite && jobs.length > 1 && <Button label={t('jobs.retryAll')} onClick={() => retry()} />}
      onClose={() => openPane(null)}
    >
      <div class="am-scroll">
        <p class="amg-quiet">{t(jobs.length > 0 ? 'jobs.hint' : 'jobs.none')}</p>
        {jobs.map((job) => (
          <div key={job.id} class="amg-job">
            <div class="amg-row">
              <strong class="amg-grow">{t(`jobs.kind.${job.kind}`)}</strong>
              {tab.canWrite && <Button icon="refresh" label={t('jobs.retry')} onClick={() => retry(job.id)} />}
            </div>
            <div>{job.error}</div>
            <div class="amg-quiet">
              {layerName(job)} · {timeText(job.createdAt)}
            </div>
          </div>
        ))}
      </div>
    </SidePane>
  );
}
