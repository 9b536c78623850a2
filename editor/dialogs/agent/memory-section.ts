import { nodeOfType } from '../../canvas/flow-nodes';
import { openPanel } from '../../canvas/open-panel';
import type { DialogForm } from '../form/dialog-form';

function showGraphScope(form: DialogForm): void {
  const chosen = form.text('graphScope');
  const automatic = nodeOfType('agent-memory', form.text('memory'))?.scope === 'user' ? 'user' : 'agent';
  const scope = chosen === 'auto' || chosen === '' ? automatic : chosen;
  const hint = ['agent', 'user', 'session'].includes(scope) ? form.node._(`hint.graphScope.${scope}`) : '';
  form
    .part('graphScope-hint')
    .text(hint)
    .toggleClass('agent-dialog-caution', scope === 'agent');
}

/** The panel edits the saved node, so the dialog is finished first, as by Done. */
function openPanelAfterDialog(nodeId: string, tab: 'graph' | 'sharing'): void {
  function open(): void {
    RED.events.off('editor:close', open);
    openPanel(nodeId, tab);
  }
  RED.events.on('editor:close', open);
  $('#node-dialog-ok').trigger('click');
}

export function prepareMemorySection(form: DialogForm): void {
  form.onChange(['graphScope', 'memory'], () => showGraphScope(form));
  form.onChange(['persistentMemoryEnabled', 'learn'], () => {
    form.part('graph-options').prop('hidden', !form.mayBeOn('persistentMemoryEnabled'));
    form.part('learning-options').prop('hidden', !form.mayBeOn('learn'));
  });
  for (const tab of ['graph', 'sharing'] as const) {
    form.part(`open-${tab}`).on('click', () => openPanelAfterDialog(form.node.id, tab));
  }
}
