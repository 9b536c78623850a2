import type { ComponentChildren, JSX } from 'preact';
import type { SourceDetail } from '../../../lib/graph/view/view-types';
import type { TabProps } from '../../panel/tab-props';
import { textOf } from '../forms/property-rows';
import { t, timeText } from '../text';

export function Field({ name, children }: { name: string; children: ComponentChildren }): JSX.Element {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

export function PropertyFields({ properties }: { properties: Record<string, unknown> }): JSX.Element {
  return (
    <>
      {Object.entries(properties).map(([key, value]) => (
        <Field key={key} name={key}>
          {textOf(value)}
        </Field>
      ))}
    </>
  );
}

function Origin({ source, tab }: { source: SourceDetail; tab: TabProps }): JSX.Element {
  const { agentId, runId, sessionId, userId } = source;
  if (runId === null || sessionId === null) return <>{t('source.manual')}</>;
  if (agentId !== tab.agent.agentId) return <>{t('source.peer', { agentId })}</>;
  return (
    <button
      type="button"
      class="am-link amg-link"
      onClick={() => tab.openTab('sessions', { sessionId, userId, runId })}
    >
      {userId === null ? t('source.turn') : t('source.turnOf', { userId })}
    </button>
  );
}

export function Sources({ sources, tab }: { sources: SourceDetail[]; tab: TabProps }): JSX.Element | null {
  if (sources.length === 0) return null;
  return (
    <>
      <h4>{t('source.title')}</h4>
      {sources.map((source, index) => (
        <div key={index} class="amg-source">
          {source.message !== null && <q>{source.message}</q>}
          <div class="amg-quiet">
            <Origin source={source} tab={tab} /> · {timeText(source.time)}
            {source.states.includes('ending') && ` · ${t('source.ending')}`}
          </div>
        </div>
      ))}
    </>
  );
}
