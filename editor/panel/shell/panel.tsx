import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { useFlowChanges } from '../../sharing/use-flow-changes';
import { useEditorEvent } from '../../ui/editor-events';
import { t } from '../../ui/messages';
import { typedForms } from '../../ui/typed-forms';
import { IconButton, Notice } from '../../ui/widgets';
import { ERASED_EVENT, type GraphLink, type TabName } from '../tab-props';
import { agentChoices, choicesNamed } from './agent-choices';
import { AgentPages } from './agent-pages';
import { AgentPicker } from './agent-picker';
import { makeRoom } from './make-room';
import { TabBar } from './tab-bar';
import { NoAgents } from './unavailable';
import { useConfirm } from './use-confirm';
import { useDeployedAgents } from './use-deployed-agents';
import { useLargeView } from './use-large-view';
import { useOnScreen } from './use-on-screen';

/** Those whose buttons are absent without the permission to write. */
const CHANGING_TABS: TabName[] = ['graph', 'facts', 'documents', 'sessions', 'settings'];

export function Panel({ root, showSidebar }: { root: HTMLElement; showSidebar(): void }): JSX.Element {
  useFlowChanges();
  const onScreen = useOnScreen(root);
  const [large, setLarge] = useLargeView(root);
  const [confirm, confirmDialog] = useConfirm();
  const { deployed, starts } = useDeployedAgents(onScreen && RED.user.hasPermission('agent-memory.view'));
  const [wantedId, setWantedId] = useState<string>();
  const [active, setActive] = useState<TabName>('graph');
  const [erasures, setErasures] = useState<{ count: number; report?: string }>({ count: 0 });
  const [graphLink, setGraphLink] = useState<{ nodeId: string; link: GraphLink }>();
  useLayoutEffect(() => (onScreen ? makeRoom(root) : undefined), [onScreen]);

  const choices = agentChoices(deployed.data);
  const chosen = choicesNamed(choices, wantedId)[0] ?? choices[0];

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

  function openGraph(nodeId: string, link: GraphLink): void {
    setWantedId(nodeId);
    setActive('graph');
    setGraphLink({ nodeId, link: { ...link } });
    root.focus();
  }
  // A graph that is mounted afresh must not follow an old link.
  useEffect(() => {
    if (active !== 'graph' || chosen?.id !== graphLink?.nodeId) setGraphLink(undefined);
  }, [chosen?.id, active]);

  function onForgotten(report: string): void {
    RED.events.emit(ERASED_EVENT);
    setErasures(({ count }) => ({ count: count + 1, report }));
    root.focus();
  }
  const dismissReport = (): void => setErasures(({ count }) => ({ count }));
  useEffect(dismissReport, [chosen?.id, active]);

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
  const withWork = typedForms(root).map((form) => form.closest('[data-agent]')?.getAttribute('data-agent'));
  const isViewOnly = !canWrite && chosen.running && CHANGING_TABS.includes(active);
  return (
    <>
      <div class="am-header">
        <AgentPicker choices={choices} chosen={chosen} onChoose={setWantedId} />
        {resize}
        <TabBar active={active} onOpen={setActive} />
      </div>
      {erasures.report && (
        <Notice>
          <span>{erasures.report}</span>
          <IconButton quiet icon="times" label={t('common.dismiss')} onClick={dismissReport} />
        </Notice>
      )}
      {choices
        .filter((choice) => choice === chosen || withWork.includes(choice.id))
        .map((choice) => (
          <AgentPages
            key={`${choice.id} ${erasures.count}`}
            choice={choice}
            active={choice === chosen ? active : undefined}
            onScreen={onScreen}
            deployed={deployed}
            starts={starts}
            shared={{ large, canWrite, confirm, onForgotten, openGraph }}
            graphLink={graphLink?.nodeId === choice.id ? graphLink.link : undefined}
            onOpen={setActive}
          />
        ))}
      {isViewOnly && <Notice>{t('state.viewOnly')}</Notice>}
      {confirmDialog}
    </>
  );
}
