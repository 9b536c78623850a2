import { deployedNode } from '../../canvas/deployed-flows';
import { nodeOfType, textOf } from '../../canvas/flow-nodes';
import { areDifferentStorages } from '../../canvas/storage-identity';
import type { DialogForm } from '../form/dialog-form';

/** What to say of a memory other than the deployed one, which people expect to be empty. */
function noticeOf(form: DialogForm): 'stays' | 'staysForAll' | 'afresh' | undefined {
  const deployed = deployedNode(form.node.id);
  const before = deployedNode(deployed?.memory);
  const now = nodeOfType('agent-memory', form.configId('memory'));
  if (!deployed || !before || areDifferentStorages(before.storage, now?.storage)) return undefined;
  const becomesPrivate = now?.scope === 'user' && before.scope !== 'user';
  if (now?.id === before.id && !becomesPrivate) return undefined;
  if (form.text('agentId').trim() !== textOf(deployed.agentId).trim()) return 'afresh';
  return now?.scope === 'user' ? 'staysForAll' : 'stays';
}

export function prepareMemoryChange(form: DialogForm): void {
  // In a subflow, an id of its own would give all instances one memory.
  const isInSubflow = Boolean(RED.nodes.subflow(form.node.z ?? ''));
  form.onChange(['memory', 'agentId'], () => {
    const notice = noticeOf(form);
    form.part('memory-change').prop('hidden', !notice);
    form.part('memory-change-text').text(notice ? form.node._(`hint.memoryChange.${notice}`) : '');
    form.part('start-afresh').prop('hidden', notice === 'afresh' || isInSubflow);
  });
  form.part('start-afresh').on('click', () => {
    form.input('agentId').val(RED.nodes.id()).trigger('change').parents('details').prop('open', true);
    form.input('memory').trigger('focus');
  });
}
