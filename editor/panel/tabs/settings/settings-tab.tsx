import type { JSX } from 'preact';
import { nodeOfType } from '../../../canvas/flow-nodes';
import { FlowEdit, Section } from '../../common/flow-edit';
import { t } from '../../../ui/messages';
import { Button, Empty } from '../../../ui/widgets';
import type { TabProps } from '../../tab-props';
import { EmbeddingProgress } from './embedding-progress';
import { ImportSection } from './import-section';
import { LeftMemory } from './left-memory';
import { MemoryForm } from './memory-form';

/** `tab` is missing unless the agent is running. */
export function SettingsTab({ node, tab }: { node: Red.Node; tab: TabProps | undefined }): JSX.Element {
  const memory = nodeOfType('agent-memory', node.memory);
  if (!memory) {
    return (
      <Empty icon="database" title={t('settings.noMemory')} text={t('settings.noMemoryHelp')}>
        <Button onClick={() => RED.editor.edit(node)}>{t('state.editAgent')}</Button>
      </Empty>
    );
  }
  return (
    <FlowEdit node={memory}>
      {tab && <EmbeddingProgress tab={tab} />}
      <MemoryForm key={memory.id} memory={memory} />
      {tab?.canWrite && <ImportSection key={tab.agent.nodeId} tab={tab} />}
      <Section title={t('settings.left')} hint={tab ? undefined : t('settings.leftUnavailable')}>
        {tab && <LeftMemory tab={tab} />}
      </Section>
    </FlowEdit>
  );
}
