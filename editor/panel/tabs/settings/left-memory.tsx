import type { JSX } from 'preact';
import { nodeLabel, nodesOfType, textOf } from '../../../canvas/flow-nodes';
import { counted, t } from '../../../ui/messages';
import { useRequest, useTask } from '../../../ui/use-request';
import { Button, Failure, LoadState, Notice } from '../../../ui/widgets';
import type { TabProps } from '../../tab-props';

interface StoredAgent {
  agentId: string;
  deployed: boolean;
  facts: number;
  events: number;
  entities: number;
}

/** A disabled or misconfigured agent is not running either, but its memory is not left behind. */
function ownerOnCanvas({ agentId }: StoredAgent): Red.Node | undefined {
  return nodesOfType('agent').find((agent) => {
    const id = textOf(agent.agentId).trim();
    return id ? id === agentId : agent.id === agentId || agentId.endsWith(`-${agent.id}`);
  });
}

function sizeOf(stored: StoredAgent): string {
  return (['facts', 'events', 'entities'] as const).map((part) => counted(part, stored[part])).join(', ');
}

/** Memory in this storage that no running agent owns. Counting it is slow, so it is read on a deploy, not live. */
export function LeftMemory({ tab }: { tab: TabProps }): JSX.Element {
  const stored = useRequest(() => tab.api.get<StoredAgent[]>('stored-agents'), tab.visible, [tab.agent]);
  const deleting = useTask();
  const left = stored.data?.filter(({ deployed }) => !deployed) ?? [];
  async function remove(agent: StoredAgent): Promise<void> {
    const title = t('settings.deleteTitle', { id: agent.agentId });
    const text = t('settings.deleteText', { size: sizeOf(agent) });
    if (!(await tab.confirm({ title, text, action: t('common.delete') }))) return;
    const path = `stored-agents/${encodeURIComponent(agent.agentId)}`;
    deleting.run(() => tab.api.send('DELETE', path).then(() => stored.reload()));
  }
  return (
    <>
      <LoadState of={stored} />
      {stored.data && <p class="am-hint">{t(left.length > 0 ? 'settings.leftHelp' : 'settings.noneLeft')}</p>}
      <Failure error={deleting.error} />
      <ul class="am-cards">
        {left.map((agent) => {
          const owner = ownerOnCanvas(agent);
          return (
            <li key={agent.agentId} class="am-card" aria-label={agent.agentId}>
              <div class="am-card-title">
                <span class="am-json am-agent-id">{agent.agentId}</span>
                {tab.canWrite && (
                  <Button disabled={deleting.busy} onClick={() => remove(agent)}>
                    {t('settings.delete')}
                  </Button>
                )}
              </div>
              <span class="am-hint">{sizeOf(agent)}</span>
              {owner && <Notice kind="warning">{t('settings.stillOwned', { name: nodeLabel(owner) })}</Notice>}
            </li>
          );
        })}
      </ul>
    </>
  );
}
