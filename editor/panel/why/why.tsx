import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { GivenSection, GivenView } from '../../../lib/memory/supplied/given-types';
import { t } from '../../ui/messages';
import { useRequest } from '../../ui/use-request';
import { Button, Icon, LoadState } from '../../ui/widgets';
import type { TabProps } from '../tab-props';
import { GivenRow } from './given-row';
import './why.css';

const FIRST_ROWS = 25;

function Section({ tab, section, reload }: { tab: TabProps; section: GivenSection; reload(): void }): JSX.Element {
  const { source, owner, items, count } = section;
  const [showsAll, setShowsAll] = useState(false);
  const title = t(`why.source.${source}`);
  return (
    <>
      <h4>{owner ? t('why.sharedBy', { title, agent: owner.name }) : title}</h4>
      <ul>
        {items.slice(0, showsAll ? undefined : FIRST_ROWS).map((item, index) => (
          <GivenRow key={index} tab={tab} item={item} owner={owner} onForgotten={reload} />
        ))}
      </ul>
      {!showsAll && items.length > FIRST_ROWS && (
        <Button onClick={() => setShowsAll(true)}>{t('why.showAll', { n: items.length })}</Button>
      )}
      {count > items.length && <p class="am-hint">{t('why.gone', { n: count - items.length })}</p>}
      {count < items.length && <p class="am-hint">{t('why.unfit', { n: count })}</p>}
    </>
  );
}

interface Props {
  tab: TabProps;
  runId: string;
  /** The turn's last call to the model, unless this names another. */
  step?: number;
}

/** The memory that the model was given. */
export function Given({ tab, runId, step }: Props): JSX.Element {
  const { graph, conversation } = tab.revisions;
  const load = (): Promise<GivenView> => tab.api.get(`given/${encodeURIComponent(runId)}`, { step });
  const given = useRequest(load, tab.visible, [runId, step, graph, conversation]);
  const element = useRef<HTMLElement>(null);
  // In the sidebar it would unfold out of sight.
  useEffect(() => element.current?.scrollIntoView({ block: 'nearest' }), [Boolean(given.data)]);
  // A turn that was forgotten meanwhile must not stay on screen.
  const data = given.error ? undefined : given.data;
  return (
    <section ref={element} class="am-why" aria-label={t('why.title')}>
      <LoadState of={{ ...given, data }} />
      {data?.sections.map((section) => (
        <Section key={`${section.source} ${section.owner?.nodeId}`} tab={tab} section={section} reload={given.reload} />
      ))}
      {data && (
        <p class="am-hint">
          {t(data.sections.length > 0 ? 'why.history' : 'why.nothing', { n: data.historyMessages })}
        </p>
      )}
    </section>
  );
}

/** The link under a reply. */
export function Why({ tab, runId }: Props): JSX.Element {
  const [unfolded, setUnfolded] = useState(false);
  return (
    <>
      <button type="button" class="am-unfold am-hint" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
        <Icon name={unfolded ? 'angle-down' : 'angle-right'} />
        <span class="am-clip">{t('why.title')}</span>
      </button>
      {unfolded && <Given tab={tab} runId={runId} />}
    </>
  );
}
