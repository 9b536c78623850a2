import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Section } from '../../common/flow-edit';
import { t } from '../../../ui/messages';
import { useRequest } from '../../../ui/use-request';
import { LoadState, Notice } from '../../../ui/widgets';
import type { TabProps } from '../../tab-props';

const ASK_EVERY_MS = 2_000;

interface Progress {
  model: string | null;
  state: 'off' | 'working' | 'paused' | 'done';
  done: number;
  total: number;
  cause?: string;
}

/** How much of the memory can be found by meaning. Nothing announces a change in it, so it is asked for. */
export function EmbeddingProgress({ tab }: { tab: TabProps }): JSX.Element | null {
  const progress = useRequest(() => tab.api.get<Progress>('embedding'), tab.visible, [tab.agent, tab.revisions]);
  const { data } = progress;
  const isMoving = tab.visible && (data?.state === 'working' || data?.state === 'paused');
  useEffect(() => {
    if (!isMoving) return;
    const timer = setInterval(() => progress.reload(), ASK_EVERY_MS);
    return () => clearInterval(timer);
  }, [isMoving]);
  if (!data || data.state === 'off') return null;
  const { model, state, done, total, cause } = data;
  const text = t(`embedding.${state}`, { model, done: done.toLocaleString(), total: total.toLocaleString() });
  return (
    <Section title={t('embedding.title')} hint={text}>
      {state !== 'done' && <progress class="am-progress" aria-label={t('embedding.title')} value={done} max={total} />}
      {cause && <Notice kind="warning">{cause}</Notice>}
      <LoadState of={progress} />
    </Section>
  );
}
