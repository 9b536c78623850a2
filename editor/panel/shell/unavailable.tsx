import type { JSX } from 'preact';
import { flowOf } from '../../canvas/flow-nodes';
import { t } from '../../ui/messages';
import type { Loaded } from '../../ui/use-request';
import { Button, Empty, LoadState } from '../../ui/widgets';
import type { AgentChoice } from './agent-choices';

export function NoAgents(): JSX.Element {
  return (
    <Empty icon="comments-o" title={t('state.noAgents')} text={t('state.noAgentsHelp')}>
      <Button onClick={() => RED.actions.invoke('core:show-examples-import-dialog')}>{t('state.examples')}</Button>
    </Empty>
  );
}

function whyNotRunning(node: Red.Node): string {
  const flow = flowOf(node.z);
  if (node.d || flow?.disabled) return t('state.disabledHelp');
  const isUnused = flow?.type === 'subflow' && RED.nodes.filterNodes({ type: `subflow:${flow.id}` }).length === 0;
  if (isUnused) return t('state.noInstanceHelp');
  return t(RED.nodes.dirty() ? 'state.notDeployedHelp' : 'state.stoppedHelp');
}

/** Stands in for a tab that needs a running agent. */
export function Unavailable({ choice, deployed }: { choice: AgentChoice; deployed: Loaded<unknown> }): JSX.Element {
  if (!RED.user.hasPermission('agent-memory.view') || deployed.error?.code === 'forbidden') {
    return <Empty icon="lock" title={t('state.forbidden')} text={t('state.forbiddenHelp')} />;
  }
  if (!deployed.data || deployed.error?.code === 'signed-out')
    return <LoadState of={{ ...deployed, data: undefined }} />;
  const { node, problem } = choice;
  const edit = <Button onClick={() => RED.editor.edit(node)}>{t('state.editAgent')}</Button>;
  if (!node.model || !node.memory) {
    return (
      <Empty icon="wrench" title={t('state.incomplete')} text={t('state.incompleteHelp')}>
        {edit}
      </Empty>
    );
  }
  // The problem is that of the deployed flows, and may have been mended since.
  if (!problem || (node.changed && RED.nodes.dirty())) {
    return <Empty icon="plug" title={t('state.notRunning')} text={whyNotRunning(node)} />;
  }
  return (
    <Empty icon="exclamation-triangle" title={t('state.misconfigured')} text={problem}>
      {edit}
    </Empty>
  );
}
