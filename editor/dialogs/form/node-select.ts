import { allFlows, flowLabel, isWithin, nodeLabel, nodesOfType } from '../../canvas/flow-nodes';

export interface NodeChoices {
  type: string;
  /** The node whose dialog this is. */
  user: Red.Node;
  selected: string;
}

/** The nodes that `user` can reach: those on any tab, and those of the subflows that it is inside. */
export function reachableNodes(type: string, user: Red.Node): Red.Node[] {
  return nodesOfType(type).filter(({ id, z = '' }) => id !== user.id && (!RED.nodes.subflow(z) || isWithin(user.z, z)));
}

/** Fills a select with nodes, grouped by flow. A selected id that is not among them stays selected. */
export function fillNodeSelect(select: JQuery, { type, user, selected }: NodeChoices): void {
  const nodes = reachableNodes(type, user).sort((a, b) => nodeLabel(a).localeCompare(nodeLabel(b)));
  select.empty().append(new Option(user._(`picker.${nodes.length > 0 ? 'choose' : 'none'}.${type}`), ''));
  for (const flow of allFlows()) {
    const options = nodes.filter(({ z }) => z === flow.id).map((node) => new Option(nodeLabel(node), node.id));
    if (options.length > 0) $('<optgroup>').attr('label', flowLabel(flow.id)).append(options).appendTo(select);
  }
  if (selected && !nodes.some(({ id }) => id === selected)) {
    const node = RED.nodes.node(selected);
    select.append(new Option(node ? nodeLabel(node) : user._('picker.missing', { id: selected }), selected));
  }
  select.val(selected);
}
