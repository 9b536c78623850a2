import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { GraphLink, SessionLink, TabName, TabProps } from '../tab-props';
import { ChatTab } from '../tabs/chat/chat-tab';
import { DocumentsTab } from '../tabs/documents/documents-tab';
import { FactsTab } from '../tabs/facts/facts-tab';
import { GraphTab } from '../tabs/graph-tab';
import { SessionsTab } from '../tabs/sessions/sessions-tab';
import { SettingsTab } from '../tabs/settings/settings-tab';
import { SharingTab } from '../tabs/sharing/sharing-tab';
import { useKeepFocus } from '../../ui/use-keep-focus';

const LINKED_TABS = { facts: FactsTab, sessions: SessionsTab, chat: ChatTab };

interface Props {
  name: TabName;
  active: boolean;
  node: Red.Node;
  /** Missing unless the agent is running. */
  tab: TabProps | undefined;
  link: SessionLink | undefined;
  graphLink: GraphLink | undefined;
  unavailable: JSX.Element;
}

function Content({ name, node, tab, link, graphLink, unavailable }: Props): JSX.Element {
  // These two edit the flows, so they need no running agent.
  if (name === 'sharing') return <SharingTab node={node} />;
  if (name === 'settings') return <SettingsTab node={node} tab={tab} />;
  if (!tab) return unavailable;
  if (name === 'documents') return <DocumentsTab tab={tab} />;
  if (name === 'graph') return <GraphTab tab={tab} link={graphLink} />;
  const LinkedTab = LINKED_TABS[name];
  // Under another scope, the chosen session or user means something else.
  return <LinkedTab key={tab.agent.scope} tab={tab} link={link} />;
}

/** A tab is mounted when it is first seen, and then kept with its state. Hidden, it hears of no changes. */
export function TabPage({ onScreen, ...props }: Props & { onScreen: boolean }): JSX.Element {
  const { name, active, tab } = props;
  const visible = active && onScreen;
  const page = useKeepFocus(name === 'graph' ? 'canvas' : '[tabindex="-1"]');
  const seen = useRef<{ revisions?: TabProps['revisions'] }>();
  if (visible) seen.current = { revisions: tab?.revisions };
  const shown = tab && { ...tab, visible, revisions: seen.current?.revisions ?? tab.revisions };
  return (
    <div
      ref={page}
      tabIndex={-1}
      class="am-page"
      role="tabpanel"
      id={active ? `am-page-${name}` : undefined}
      aria-labelledby={`am-tab-${name}`}
      hidden={!active}
    >
      {seen.current && <Content {...props} tab={shown} />}
    </div>
  );
}
