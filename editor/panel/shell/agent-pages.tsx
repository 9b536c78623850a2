import type { JSX } from 'preact';
import { useCallback, useMemo, useState } from 'preact/hooks';
import { agentApi } from '../common/api';
import type { Loaded } from '../../ui/use-request';
import type { GraphLink, SessionLink, TabName, TabProps } from '../tab-props';
import type { AgentChoice } from './agent-choices';
import { TAB_NAMES } from './tab-bar';
import { TabPage } from './tab-page';
import { Unavailable } from './unavailable';
import { useRevisions } from './use-revisions';

interface Props {
  choice: AgentChoice;
  /** Missing for an agent that is only kept for its unsaved work. */
  active: TabName | undefined;
  onScreen: boolean;
  deployed: Loaded<unknown>;
  /** How often the flows have started or stopped. */
  starts: number;
  shared: Pick<TabProps, 'large' | 'canWrite' | 'confirm' | 'onForgotten' | 'openGraph'>;
  graphLink: GraphLink | undefined;
  onOpen(tab: TabName): void;
}

/** The tabs of one agent. */
export function AgentPages(props: Props): JSX.Element {
  const { choice, active, onScreen, deployed, starts, shared, graphLink, onOpen } = props;
  const { id, node, running: agent } = choice;
  const [link, setLink] = useState<{ tab: TabName; at: SessionLink }>();
  const api = useMemo(() => agentApi(id), [id]);
  const { graph, conversation } = useRevisions(agent?.agentId, onScreen && active !== undefined);
  const revisions = useMemo(
    () => ({ graph: graph + starts, conversation: conversation + starts }),
    [graph, conversation, starts],
  );
  const openTab = useCallback<TabProps['openTab']>((tab, at) => {
    onOpen(tab);
    if (at) setLink({ tab, at: { ...at } });
    document.getElementById(`am-tab-${tab}`)?.focus();
  }, []);
  const tab = agent && { ...shared, agent, api, revisions, visible: onScreen, openTab };
  return (
    <div class="am-page" data-agent={id} hidden={active === undefined}>
      {TAB_NAMES.map((name) => (
        <TabPage
          key={name}
          name={name}
          active={name === active}
          onScreen={onScreen}
          node={node}
          tab={tab}
          link={link?.tab === name ? link.at : undefined}
          graphLink={graphLink}
          unavailable={<Unavailable choice={choice} deployed={deployed} />}
        />
      ))}
    </div>
  );
}
