import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TurnView } from '../../../lib/memory/browse/browse-types';
import type { Citation } from '../../../lib/memory/documents/document-views';
import type { MemoryEvent } from '../../../lib/memory/events/event-types';
import { dotted, memberLabel, shortTime } from '../../ui/format';
import { counted, t } from '../../ui/messages';
import { Icon, Notice } from '../../ui/widgets';
import type { TabProps } from '../tab-props';
import { Why } from '../why/why';
import { graphChanges } from './describe-event';
import { Review } from './review';
import { Sources } from './sources';
import { Trace } from './trace';

export function Bubble({ own, speaker, text }: { own?: boolean; speaker?: string | null; text: string }): JSX.Element {
  return (
    <div class={own ? 'am-bubble am-own' : 'am-bubble'}>
      {speaker && <span class="am-hint am-clip">{speaker}</span>}
      <p dir="auto">{text}</p>
    </div>
  );
}

function speakerOf(userId: string | null, name: string | undefined): string | undefined {
  return userId === null ? name : memberLabel({ userId, name: name ?? null });
}

function Said({ event }: { event: MemoryEvent }): JSX.Element | null {
  switch (event.method) {
    case 'agent.request':
      return <Bubble own speaker={speakerOf(event.userId, event.content.name)} text={event.content.text} />;
    case 'agent.response':
      return <Bubble speaker={event.content.name} text={event.content.text} />;
    case 'agent.warning':
      return <Notice kind="warning">{event.content.message}</Notice>;
    case 'agent.error':
      return <Notice kind="error">{event.content.message}</Notice>;
    default:
      return null;
  }
}

function Chip({ icon, text, onClick }: { icon: string; text: string; onClick(): void }): JSX.Element {
  return (
    <button type="button" class="am-chip" title={text} onClick={onClick}>
      <Icon name={icon} />
      <span class="am-clip">{text}</span>
    </button>
  );
}

/** What the turn changed in memory, as a link to where it is. */
function Change({ tab, event }: { tab: TabProps; event: MemoryEvent }): JSX.Element | null {
  const { sessionId, userId } = event;
  if (event.method === 'memory.write') {
    const text = t(event.content.deleted ? 'turn.deleted' : 'turn.remembered', { keys: event.content.keys.join(', ') });
    return <Chip icon="list-ul" text={text} onClick={() => tab.openTab('facts', { sessionId, userId })} />;
  }
  if (event.method === 'graph.error' && !event.content.willRetry) {
    return <Chip icon="exclamation-triangle" text={t('turn.learningFailed')} onClick={() => tab.openTab('graph')} />;
  }
  const isOwnMerge = event.method === 'graph.merge' && event.content.graphOf === tab.agent.agentId;
  const changes = isOwnMerge && graphChanges(event.content.counts);
  return changes ? <Chip icon="sitemap" text={changes} onClick={() => tab.openTab('graph')} /> : null;
}

interface Props {
  tab: TabProps;
  turn: TurnView;
  marked: boolean;
  sources?: Citation[];
  onAnswered(): void;
}

export function Turn({ tab, turn, marked, sources, onAnswered }: Props): JSX.Element {
  const [unfolded, setUnfolded] = useState(false);
  const tokens = turn.events.find((event) => event.method === 'agent.response')?.content.usage?.totalTokens;
  const isAnswered = turn.events.some((event) => event.method === 'agent.response' && !event.content.imported);
  return (
    <article class={marked ? 'am-turn am-marked' : 'am-turn'}>
      {turn.events.map((event) => (
        <Said key={event.id} event={event} />
      ))}
      {sources && sources.length > 0 && <Sources sources={sources} />}
      {turn.reviews.map((review) => (
        <Review key={review.id} tab={tab} review={review} onAnswered={onAnswered} />
      ))}
      <div class="am-chips">
        {turn.events.map((event) => (
          <Change key={event.id} tab={tab} event={event} />
        ))}
      </div>
      {isAnswered && <Why tab={tab} runId={turn.runId} />}
      <button type="button" class="am-unfold am-hint" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
        <Icon name={unfolded ? 'angle-down' : 'angle-right'} />
        <span class="am-clip">
          {dotted(
            t('turn.trace'),
            shortTime(turn.time),
            tokens && counted('tokens', tokens),
            turn.cleared && t('turn.cleared'),
          )}
        </span>
      </button>
      {unfolded && <Trace tab={tab} runId={turn.runId} />}
    </article>
  );
}
