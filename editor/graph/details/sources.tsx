import type { JSX } from 'preact';
import type { Sourced, SourceDetail } from '../../../lib/graph/view/view-types';
import type { TabProps } from '../../panel/tab-props';
import { usePageCount, useRequest } from '../../ui/use-request';
import { Failure, ShowMore } from '../../ui/widgets';
import type { Subject } from '../data/layer-api';
import { whenText } from '../dates';
import { t } from '../text';
import type { Explorer } from '../view/use-explorer';

/** The route gives no more of a message than this. */
const MESSAGE_CHARS = 400;

function Origin({ source, tab }: { source: SourceDetail; tab: TabProps }): JSX.Element {
  const { agentId, runId, sessionId, userId, document } = source;
  if (document !== undefined) return <>{t('source.document', { name: document })}</>;
  if (runId === null || sessionId === null) return <>{t('source.manual')}</>;
  if (agentId !== tab.agent.agentId) return <>{t('source.peer', { agentId })}</>;
  return (
    <button type="button" class="am-link" onClick={() => tab.openTab('sessions', { sessionId, userId, runId })}>
      {userId === null ? t('source.turn') : t('source.turnOf', { userId })}
    </button>
  );
}

interface Props {
  explorer: Explorer;
  subject: Subject;
  /** The first page, which comes with the details. */
  latest: Sourced;
}

export function Sources({ explorer: { tab, api, revision }, subject, latest }: Props): JSX.Element | null {
  const [pages, addPage] = usePageCount(subject.id);
  const longer = useRequest(() => api.sources(subject, pages), tab.visible && pages > 1, [pages, revision]);
  const { sources, moreSources } = longer.data ?? latest;
  if (sources.length === 0) return null;
  return (
    <>
      <h4>{t('source.title')}</h4>
      {sources.map((source, index) => (
        <div key={index} class="amg-source">
          {source.message !== null && (
            <q dir="auto">{source.message.length < MESSAGE_CHARS ? source.message : `${source.message}…`}</q>
          )}
          <div class="am-hint">
            <Origin source={source} tab={tab} /> · {whenText(source.time)}
            {source.states.includes('ending') && ` · ${t('source.ending')}`}
          </div>
        </div>
      ))}
      <Failure error={longer.error} />
      {moreSources && <ShowMore of={{ showMore: addPage }} label={t('source.more')} />}
    </>
  );
}
