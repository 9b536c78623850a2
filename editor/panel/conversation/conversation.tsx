import type { ComponentChildren, JSX } from 'preact';
import type { TurnView } from '../../../lib/memory/browse/browse-types';
import type { Citation } from '../../../lib/memory/documents/document-views';
import { t } from '../../ui/messages';
import { type Pages, usePages } from '../common/use-pages';
import { LoadState, ShowMore } from '../../ui/widgets';
import type { SessionLink, TabProps } from '../tab-props';
import { Turn } from './turn';
import { useFollowEnd } from './use-follow-end';

const TURNS_IN_PAGE = 20;

export function useTurns(tab: TabProps, { sessionId, userId, runId }: SessionLink): Pages<TurnView> {
  return usePages(tab, 'turns', { sessionId, userId, runId, limit: TURNS_IN_PAGE });
}

interface Props {
  tab: TabProps;
  turns: Pages<TurnView>;
  /** Shown when there are no turns and no children. */
  empty: JSX.Element;
  /** The turn to mark. */
  runId?: string;
  /** By run id, for the turns whose sources are known. */
  sources?: Record<string, Citation[] | undefined>;
  /** What follows the last turn. */
  children?: ComponentChildren;
}

/** A session's turns, the oldest at the top. */
export function Conversation({ tab, turns, empty, runId, sources, children }: Props): JSX.Element {
  const { data = [] } = turns;
  const scrolling = useFollowEnd(data.at(-1)?.runId, [turns.data, Boolean(children), tab.visible], Boolean(children));
  if (data.length === 0 && !children) return turns.data && !turns.error ? empty : <LoadState of={turns} />;
  return (
    <>
      {turns.data && <LoadState of={turns} />}
      <div class="am-scroll" role="log" aria-label={t('turn.conversation')} tabIndex={0} {...scrolling}>
        <div class="am-turns">
          <ShowMore of={turns} label={t('turn.earlier')} />
          {data.toReversed().map((turn) => (
            <Turn
              key={turn.runId}
              tab={tab}
              turn={turn}
              marked={turn.runId === runId}
              sources={sources?.[turn.runId]}
              onAnswered={turns.reload}
            />
          ))}
          {children}
        </div>
      </div>
    </>
  );
}
