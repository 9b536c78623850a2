import { idsOf, nodesOfType } from '../../canvas/flow-nodes';
import type { DialogForm } from '../form/dialog-form';
import { chosenIds } from './node-list';
import { serversProblem } from './reference-checks';

const TYPE = 'agent-mcp';
const PREFIX = 'agent-server';
const ADD = '_ADD_';

let rowsMade = 0;

function iconButton(icon: string, label: string): JQuery {
  return $('<button type="button" class="red-ui-button">')
    .attr({ title: label, 'aria-label': label })
    .append($('<i>').addClass(`fa fa-${icon}`));
}

/** The agent's MCP servers. Node-RED has a select with a pencil and a plus for one config node, but not for a list. */
export function prepareServerList(form: DialogForm): void {
  const { node } = form;
  const list = form.part('mcpServers');
  const servers = (): Red.Node[] => nodesOfType(TYPE).filter(({ z }) => !z || z === node.z);
  function showProblem(): void {
    form.part('mcpServers-problem').text(serversProblem(chosenIds(form, 'mcpServers')) ?? '');
    form.root.trigger('change');
  }
  function addRow(row: JQuery, id: string | undefined): void {
    const name = String((rowsMade += 1));
    const chosen = chosenIds(form, 'mcpServers');
    const selected = id ?? servers().find((server) => !chosen.includes(server.id))?.id ?? ADD;
    const select = $('<select>').attr({ id: `${PREFIX}-${name}`, 'aria-label': node._('label.mcpServers') });
    select.append(servers().map((server) => new Option(RED.utils.getNodeLabel(server, server.id), server.id)));
    select.append(new Option(node._('picker.choose.agent-mcp'), ADD));
    if (select.val(selected).val() === null)
      select.append(new Option(node._('picker.missing', { id }), id)).val(selected);
    const open = (serverId: string): void => RED.editor.editConfig(name, TYPE, serverId, PREFIX);
    const edit = iconButton('pencil', node._('button.editServer')).on('click', () => open(String(select.val())));
    const add = iconButton('plus', node._('button.addServer')).on('click', () => open(ADD));
    row.append($('<div class="agent-dialog-inline">').append(select, edit, add));
    select.on('change', () => {
      edit.prop('disabled', !servers().some((server) => server.id === select.val()));
      showProblem();
    });
    select.trigger('change');
    if (selected === ADD) open(ADD);
  }
  list.editableList<{ id: string }>({
    addButton: node._('picker.add.agent-mcp'),
    removable: true,
    height: 'auto',
    addItem: (row, _index, { id }) => addRow(row, id),
    removeItem: showProblem,
  });
  list.editableList(
    'addItems',
    idsOf(node.mcpServers).map((id) => ({ id })),
  );
}
