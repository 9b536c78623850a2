import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ReviewView } from '../../../lib/memory/browse/browse-types';
import { asJson, shortTime } from '../../ui/format';
import { t } from '../../ui/messages';
import { useTask } from '../../ui/use-request';
import { Button, Failure } from '../../ui/widgets';
import type { TabProps } from '../tab-props';

interface Props {
  tab: TabProps;
  review: ReviewView;
  onAnswered(): void;
  children?: ComponentChildren;
}

/** A tool call that waits for a person. */
export function Review({ tab, review, onAnswered, children }: Props): JSX.Element {
  const [reason, setReason] = useState('');
  const task = useTask();
  const title = t('review.title', { tool: review.tool });
  function answer(approved: boolean): void {
    task.run(() =>
      tab.api.send('POST', `reviews/${encodeURIComponent(review.id)}`, { approved, reason }).then(onAnswered),
    );
  }
  return (
    <section class="am-review" aria-label={title}>
      <h3>{title}</h3>
      {children}
      <pre class="am-code">{asJson(review.input)}</pre>
      <p class="am-hint">{t('review.expires', { time: shortTime(review.expiresAt) })}</p>
      <Failure error={task.error} />
      {tab.canWrite && (
        <div class="am-actions">
          <input
            aria-label={t('review.reason')}
            placeholder={t('review.reason')}
            value={reason}
            onInput={(event) => setReason(event.currentTarget.value)}
          />
          <Button onClick={() => answer(false)}>{t('review.refuse')}</Button>
          <Button primary onClick={() => answer(true)}>
            {t('review.approve')}
          </Button>
        </div>
      )}
    </section>
  );
}
