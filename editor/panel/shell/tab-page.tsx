import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { TabName, TabProps } from '../tab-props';
import { GraphTab } from '../tabs/graph-tab';

export type SessionLink = NonNullable<Parameters<TabProps['openTab']>[1]>;

interface Props {
  name: TabName;
  active: boolean;
  node: Red.Node;
  /** Missing unless the agent is running. */
  tab: TabProps | undefined;
  link: SessionLink | undefined;
  unavailable: JSX.Element;
}

function Content({ name, tab, unavailable }: Props): JSX.Element | null {
  if (!tab) return unavailable;
  return name === 'graph' ? <GraphTab {...tab} /> : null;
}

/** A tab is mounted when it is first seen, and then kept with its state. Hidden, it hears of no changes. */
export function TabPage({ onScreen, ...props }: Props & { onScreen: boolean }): JSX.Element {
  const { name, active, tab } = props;
  const visible = active && onScreen;
  const seen = useRef<{ revisions?: TabProps['revisions'] }>();
  if (visible) seen.current = { revisions: tab?.revisions };
  const shown = tab && { ...tab, visible, revisions: seen.current?.revisions ?? tab.revisions };
  return (
    <div class="am-page" role="tabpanel" id={`am-page-${name}`} aria-labelledby={`am-tab-${name}`} hidden={!active}>
      {seen.current && <Content {...props} tab={shown} />}
    </div>
  );
}
