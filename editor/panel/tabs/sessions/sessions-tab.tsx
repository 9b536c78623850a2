import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ReviewView, SessionView } from '../../../../lib/memory/browse/browse-types';
import { Browser, Row } from '../../common/browser';
import { dotted, shortTime } from '../../../ui/format';
import { counted, t } from '../../../ui/messages';
import { usePages } from '../../common/use-pages';
import { Button, Empty, LoadState, SearchBox, ShowMore } from '../../../ui/widgets';
import { Review } from '../../conversation/review';
import type { LinkedTabProps, SessionLink } from '../../tab-props';
import { historyKey, historyLabel } from './history-names';
import { SessionDetail } from './session-detail';

export function SessionsTab({ tab, link }: LinkedTabProps): JSX.Element {
  const [search, setSearch] = useState('');
  const [chosen, setChosen] = useState(link);
  const sessions = usePages<SessionView>(tab, 'sessions', { search });
  const reviews = usePages<ReviewView>(tab, 'reviews', { limit: 10 });
  const { scope } = tab.agent;
  const first = sessions.data?.[0];
  useEffect(() => link && setChosen(link), [link]);
  useEffect(() => void (tab.large && setChosen((current) => current ?? first)), [tab.large, Boolean(first)]);

  if (sessions.data?.length === 0 && !search && !chosen && !sessions.error) {
    return (
      <Empty icon="history" title={t('sessions.none')} text={t('sessions.noneHelp')}>
        {tab.canWrite && <Button onClick={() => tab.openTab('chat')}>{t('common.openChat')}</Button>}
      </Empty>
    );
  }
  const open = ({ sessionId, userId, runId }: SessionLink): void => setChosen({ sessionId, userId, runId });
  const list = (
    <>
      <div class="am-toolbar">
        <SearchBox label={t('sessions.search')} value={search} onSearch={setSearch} />
      </div>
      <div class="am-scroll am-column">
        {reviews.data?.map((review) => (
          <Review key={review.id} tab={tab} review={review} onAnswered={reviews.reload}>
            <button type="button" class="am-link" onClick={() => open(review)}>
              {historyLabel(scope, review)}
            </button>
          </Review>
        ))}
        <ShowMore of={reviews} label={t('review.more')} />
        <LoadState of={sessions.error || !reviews.error ? sessions : reviews} />
        {sessions.data?.map((session) => (
          <Row
            key={historyKey(scope, session)}
            title={historyLabel(scope, session)}
            aside={shortTime(session.time)}
            text={dotted(counted('turns', session.turns), session.preview)}
            chosen={chosen && historyKey(scope, chosen) === historyKey(scope, session)}
            onOpen={() => open(session)}
          />
        ))}
        {sessions.data?.length === 0 && <Empty icon="search" title={t('common.noMatch')} />}
        <ShowMore of={sessions} />
      </div>
    </>
  );
  const detail = chosen && (
    <SessionDetail key={historyKey(scope, chosen) + chosen.runId} tab={tab} session={chosen} onOpen={setChosen} />
  );
  return <Browser list={list} detail={detail} prompt={t('sessions.choose')} />;
}
