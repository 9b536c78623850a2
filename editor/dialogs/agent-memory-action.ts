import { ACTION_PROPERTIES } from '../../nodes/agent-memory-action/properties';
import { nodeOfType, textOf } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { DialogForm } from './form/dialog-form';
import { groupChecks } from './form/groups-check';
import { italicWhenNamed } from './form/node-label';
import { fillNodeSelect, reachableNodes } from './form/node-select';
import { isBlank, messagePropertyProblem, propertiesOf } from './form/properties';
import { prepareAddressInputs } from './form/typed-inputs';
import './agent-memory-action.css';

const t = translatorFor('agent-memory-action');

const ACTION_GROUPS = {
  facts: ['facts.set', 'facts.get', 'facts.list', 'facts.delete'],
  history: ['events.list', 'messages.add', 'history.clear', 'recall', 'context'],
  graph: ['graph.get', 'graph.query', 'graph.merge', 'graph.delete'],
  documents: ['documents.add', 'documents.list', 'documents.search', 'documents.delete'],
  upkeep: ['turn.cancel', 'usage', 'reviews.list', 'flush', 'forget', 'export', 'import', 'backup'],
};
const ACTIONS = Object.values(ACTION_GROUPS).flat();

const LEARN_LABELS: Record<string, string> = {
  'messages.add': 'learnMessages',
  'documents.add': 'learnDocuments',
  import: 'learnImported',
};

function agentProblem(id: unknown): string | undefined {
  if (isBlank(id)) return t('error.noAgent');
  return nodeOfType('agent', id) ? undefined : t('error.missingAgent');
}

function fillActions(select: JQuery): void {
  select.append(new Option(t('option.fromMessage'), ''));
  for (const [group, actions] of Object.entries(ACTION_GROUPS)) {
    const options = actions.map((action) => new Option(action, action));
    $('<optgroup>')
      .attr('label', t(`group.${group}`))
      .append(options)
      .appendTo(select);
  }
}

function showAction(form: DialogForm): void {
  const action = form.text('action');
  const isKnown = ACTIONS.includes(action);
  for (const part of ['does', 'takes', 'gives']) {
    form.part(part).text(t(`action.${isKnown ? action : 'any'}.${part}`));
  }
  form.row('learn').prop('hidden', isKnown && !LEARN_LABELS[action]);
  form.part('learn-label').text(t(`label.${LEARN_LABELS[action] ?? 'learn'}`));
}

RED.nodes.registerType('agent-memory-action', {
  category: 'agent',
  color: '#CCC0EC',
  icon: 'font-awesome/fa-database',
  ...propertiesOf(t, ACTION_PROPERTIES, {
    agent: agentProblem,
    action: (action) => (isBlank(action) || ACTIONS.includes(textOf(action)) ? undefined : t('error.action')),
    output: messagePropertyProblem,
    ...groupChecks((node) => nodeOfType('agent', DialogForm.currentValue(node, 'agent'))),
  }),
  inputs: 1,
  outputs: 1,
  paletteLabel: t('paletteLabel'),
  label() {
    return this.name || textOf(this.action) || t('paletteLabel');
  },
  labelStyle: italicWhenNamed,
  oneditprepare() {
    const form = new DialogForm(this);
    const [first, ...others] = reachableNodes('agent', this);
    const selected = textOf(this.agent) || (others.length === 0 ? (first?.id ?? '') : '');
    fillNodeSelect(form.input('agent'), { type: 'agent', user: this, selected });
    fillActions(form.input('action'));
    form.prepare();
    prepareAddressInputs(form);
    form.onChange(['action'], () => showAction(form));
  },
  oneditsave() {
    const form = new DialogForm(this);
    // Set here, because Node-RED would look for a config node's list of users on the agent.
    this.agent = form.text('agent');
    form.save();
  },
});
