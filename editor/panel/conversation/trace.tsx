import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { MemoryEvent } from '../../../lib/memory/events/event-types';
import { duration } from '../../ui/format';
import { t } from '../../ui/messages';
import { usePages } from '../common/use-pages';
import { Icon, LoadState, ShowMore } from '../../ui/widgets';
import type { TabProps } from '../tab-props';
import { Given } from '../why/why';
import { describeEvent, detailsOf } from './describe-event';

function Step({ tab, event, startedAt }: { tab: TabProps; event: MemoryEvent; startedAt: string }): JSX.Element {
  // A prompt can be hundreds of kilobytes, so it is laid out only on demand.
  const [open, setOpen] = useState(false);
  const { icon, title, text, supplied, failed } = describeEvent(event);
  return (
    <details
      class={failed ? 'am-step am-failed' : 'am-step'}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <Icon name={icon} />
        <strong class="am-clip">{title}</strong>
        <span class="am-hint">+{duration(Math.max(0, Date.parse(event.time) - Date.parse(startedAt)))}</span>
        {text && <span class="am-hint am-step-text">{text}</span>}
        {supplied && <span class="am-hint am-step-text">{supplied}</span>}
      </summary>
      {open && event.method === 'model.call' && event.content.memory && event.runId && (
        <Given tab={tab} runId={event.runId} step={event.content.step} />
      )}
      {open && (
        <pre class="am-code" tabIndex={0}>
          {detailsOf(event)}
        </pre>
      )}
    </details>
  );
}

/** Every event of one turn. */
export function Trace({ tab, runId }: { tab: TabProps; runId: string }): JSX.Element {
  const events = usePages<MemoryEvent>(tab, `traces/${encodeURIComponent(runId)}`);
  const section = useRef<HTMLElement>(null);
  // In the sidebar it would unfold out of sight.
  useEffect(() => section.current?.scrollIntoView({ block: 'nearest' }), [Boolean(events.data)]);
  return (
    <section ref={section} class="am-trace" aria-label={t('turn.trace')}>
      <LoadState of={events} />
      {events.data?.map((event, _index, [first = event]) => (
        <Step key={event.id} tab={tab} event={event} startedAt={first.time} />
      ))}
      <ShowMore of={events} />
    </section>
  );
}
