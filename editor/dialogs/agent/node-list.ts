import { idsOf, isOn, nodeOfType, textOf } from '../../canvas/flow-nodes';
import type { DialogForm } from '../form/dialog-form';
import { fillNodeSelect, reachableNodes } from '../form/node-select';
import type { Check } from '../form/properties';

type ListProperty = 'tools' | 'subAgents';

export function chosenIds(form: DialogForm, property: ListProperty | 'mcpServers'): string[] {
  const selects = form.part(property).find('select').toArray();
  return [...new Set(idsOf(selects.map((select) => select.value.replace('_ADD_', ''))))];
}

/** What the model is told about the chosen node. */
function summaryOf(form: DialogForm, chosen: Red.Node | undefined): string {
  if (!chosen) return '';
  const description = textOf(chosen.description).trim() || form.node._('picker.noDescription');
  return isOn(chosen.approval) ? form.node._('picker.needsApproval', { description }) : description;
}

/** An editable list of the nodes of one type that the agent may call. */
export function prepareNodeList(form: DialogForm, property: ListProperty, type: string, check: Check): void {
  const { node } = form;
  const list = form.part(property);
  function showProblem(): void {
    form.part(`${property}-problem`).text(check(chosenIds(form, property), node) ?? '');
    form.root.trigger('change');
  }
  function firstUnchosen(): string {
    const chosen = chosenIds(form, property);
    return reachableNodes(type, node).find(({ id }) => !chosen.includes(id))?.id ?? '';
  }
  list.editableList<{ id: string }>({
    addButton: node._(`picker.add.${type}`),
    removable: true,
    sortable: true,
    height: 'auto',
    addItem(row, _index, { id = firstUnchosen() }) {
      const select = $('<select class="agent-dialog-pick">').attr('aria-label', node._(`label.${property}`));
      const summary = $('<div class="agent-dialog-hint agent-dialog-summary">');
      fillNodeSelect(select, { type, user: node, selected: id });
      row.append(select, summary);
      select.on('change', () => {
        summary.text(summaryOf(form, nodeOfType(type, select.val())));
        showProblem();
      });
      select.trigger('change');
    },
    removeItem: showProblem,
  });
  list.editableList(
    'addItems',
    idsOf(node[property]).map((id) => ({ id })),
  );
}
