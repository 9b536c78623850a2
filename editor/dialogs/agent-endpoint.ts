import { ENDPOINT_PROPERTIES, plainPath } from '../../nodes/agent-endpoint/properties';
import { nodeOfType, textOf } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { prepareKeys } from './agent-endpoint-keys';
import { DialogForm } from './form/dialog-form';
import { italicWhenNamed } from './form/node-label';
import { fillNodeSelect, reachableNodes } from './form/node-select';
import { isBlank, propertiesOf } from './form/properties';

const t = translatorFor('agent-endpoint');

function agentProblem(id: unknown): string | undefined {
  if (isBlank(id)) return t('error.noAgent');
  return nodeOfType('agent', id) ? undefined : t('error.missingAgent');
}

function showAddresses(form: DialogForm): void {
  const { httpNodeRoot = '/' } = RED.settings as { httpNodeRoot?: string };
  const path = plainPath(form.text('path').trim() || ENDPOINT_PROPERTIES.path.value);
  const base = `${location.origin}${textOf(httpNodeRoot).replace(/\/$/, '')}${path}`;
  const agent = nodeOfType('agent', form.text('agent'));
  function show(part: string, label: string, isShown: boolean, value: string): void {
    form.part(part).empty();
    if (isShown) form.part(part).append(document.createTextNode(`${t(label)} `), $('<code>').text(value));
  }
  show('chat-address', 'hint.chatAddress', path !== undefined && form.mayBeOn('chat'), `${base}/v1`);
  show('models', 'hint.models', Boolean(agent) && form.mayBeOn('chat'), textOf(agent?.name).trim() || 'agent');
  show('mcp-address', 'hint.mcpAddress', path !== undefined && form.text('mcp') !== 'off', `${base}/mcp`);
}

RED.nodes.registerType('agent-endpoint', {
  category: 'agent',
  color: '#CCC0EC',
  icon: 'font-awesome/fa-globe',
  ...propertiesOf(t, ENDPOINT_PROPERTIES, {
    agent: agentProblem,
    path: (path) => (plainPath(textOf(path)) === undefined ? t('error.path') : undefined),
  }),
  credentials: { keys: { type: 'password' } },
  inputs: 0,
  outputs: 0,
  paletteLabel: t('paletteLabel'),
  label() {
    return this.name || textOf(this.path) || t('paletteLabel');
  },
  labelStyle: italicWhenNamed,
  oneditprepare() {
    const form = new DialogForm(this);
    const [first, ...others] = reachableNodes('agent', this);
    const selected = textOf(this.agent) || (others.length === 0 ? (first?.id ?? '') : '');
    fillNodeSelect(form.input('agent'), { type: 'agent', user: this, selected });
    form.prepare();
    form.onChange(['agent', 'path', 'chat', 'mcp'], () => showAddresses(form));
    void prepareKeys(form);
  },
  oneditsave() {
    const form = new DialogForm(this);
    // Set here, because Node-RED would look for a config node's list of users on the agent.
    this.agent = form.text('agent');
    form.save();
  },
});
