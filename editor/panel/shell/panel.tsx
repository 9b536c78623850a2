import type { JSX } from 'preact';
import { useCallback, useMemo, useState } from 'preact/hooks';
import { useFlowChanges } from '../../sharing/use-flow-changes';
import { agentApi } from '../common/api';
import { useEditorEvent } from '../common/editor-events';
import { t } from '../common/messages';
import { IconButton } from '../common/widgets';
import type { SessionLink, TabName, TabProps } from '../tab-props';
import { agentChoices, choicesNamed } from './agent-choices';
import { AgentPicker } from './agent-picker';
import { TAB_NAMES, TabBar } from './tab-bar';
import { TabPage } from './tab-page';
import { NoAgents, Unavailable } from './unavailable';
import { useConfirm } from './use-confirm';
import { useDeployedAgents } from './use-deployed-agents';
import { useLargeView } from './use-large-view';
import { useOnScreen } from './use-on-screen';
import { useRevisions } from './use-revisions';

export function Panel({ root, showSidebar }: { root: HTMLElement; showSidebar(): void }): JSX.Element {
  useFlowChanges();
  const onScreen = useOnScreen(root);
  const [large, setLarge] = useLargeView(root);
  const [confirm, confirmDialog] = useConfirm();
  const { deployed, starts } = useDeployedAgents(onScreen && RED.user.hasPermission('agent-memory.view'));
  const [wantedId, setWantedId] = useState<string>();
  const [active, setActive] = useState<TabName>('graph');
  const [link, setLink] = useState<{ agent: string; tab: TabName; at: SessionLink }>();

  const choices = agentChoices(deployed.data);
  const chosen = choicesNamed(choices, wantedId)[0] ?? choices[0];
  const chosenId = chosen?.id ?? '';
  const agent = chosen?.running;

  function follow(id: string): void {
    const named = choicesNamed(choices, id);
    if (named.length > 0) setWantedId(chosen && named.includes(chosen) ? chosen.id : id);
  }
  useEditorEvent<{ nodes?: Red.Node[] }>('view:selection-changed', ({ nodes = [] }) => {
    if (nodes.length === 1) follow(nodes[0]!.id);
  });
  useEditorEvent<{ nodeId: string; tab: TabName }>('agent-memory:open', ({ nodeId, tab }) => {
    follow(nodeId);
    setActive(tab);
    showSidebar();
    // Otherwise the next key, such as Delete, would go to the selected node.
    root.focus();
  });

  const api = useMemo(() => agentApi(chosenId), [chosenId]);
  const { graph, conversation } = useRevisions(agent?.agentId, onScreen);
  const revisions = useMemo(
    () => ({ graph: graph + starts, conversation: conversation + starts }),
    [graph, conversation, starts],
  );
  const openTab = useCallback<TabProps['openTab']>(
    (tab, at) => {
      setActive(tab);
      if (at) setLink({ agent: chosenId, tab, at: { ...at } });
      document.getElementById(`am-tab-${tab}`)?.focus();
    },
    [chosenId],
  );

  const resize = (
    <IconButton
      icon={large ? 'compress' : 'expand'}
      label={t(large ? 'panel.shrink' : 'panel.expand')}
      onClick={() => setLarge(!large)}
    />
  );
  if (!chosen) {
    return (
      <>
        {large && <div class="am-header">{resize}</div>}
        <NoAgents />
      </>
    );
  }
  const canWrite = RED.user.hasPermission('agent-memory.write');
  const tab = agent && { agent, api, revisions, visible: onScreen, large, canWrite, openTab, confirm };
  return (
    <>
      <div class="am-header">
        <AgentPicker choices={choices} chosen={chosen} onChoose={setWantedId} />
        {resize}
        <TabBar active={active} onOpen={setActive} />
      </div>
      {TAB_NAMES.map((name) => (
        <TabPage
          key={`${name} ${chosenId}`}
          name={name}
          active={name === active}
          onScreen={onScreen}
          node={chosen.node}
          tab={tab}
          link={link?.agent === chosenId && link.tab === name ? link.at : undefined}
          unavailable={<Unavailable choice={chosen} deployed={deployed} />}
        />
      ))}
      {confirmDialog}
    </>
  );
}
