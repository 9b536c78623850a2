import { toolNameOf } from '../../lib/agent/tools/tool-names';
import { idsOf, nodesOfType } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { DialogForm } from './form/dialog-form';
import { italicWhenNamed } from './form/node-label';
import { CONFIG_VERSION, isBlank, parseJsonObject, Properties } from './form/properties';
import { ParametersEditor } from './tool/parameters-editor';

const t = translatorFor('agent-tool');
const property = new Properties(t);

let parameters: ParametersEditor | undefined;

function parametersProblem(value: unknown): string | undefined {
  if (isBlank(value)) return undefined;
  const schema = parseJsonObject(value);
  if (!schema) return t('error.jsonObject');
  return (schema.type ?? 'object') === 'object' ? undefined : t('error.notAnObject');
}

function closeParameters(): void {
  parameters?.destroy();
  parameters = undefined;
}

RED.nodes.registerType('agent-tool', {
  category: 'agent',
  color: '#CCC0EC',
  icon: 'font-awesome/fa-wrench',
  defaults: {
    name: { value: '' },
    configVersion: CONFIG_VERSION,
    description: { value: '' },
    parameters: property.checked('parameters', '', parametersProblem),
    timeout: property.number('timeout', 30, { min: 0, above: true }),
    approval: { value: false },
  },
  inputs: 0,
  outputs: 1,
  paletteLabel: t('paletteLabel'),
  label() {
    return this.name || t('paletteLabel');
  },
  labelStyle: italicWhenNamed,
  outputLabels: () => t('output'),
  oneditprepare() {
    const form = new DialogForm(this);
    form.prepare();
    form.onChange(['name'], () => form.part('tool-name').text(toolNameOf(form.text('name'))));
    const isUsed = nodesOfType('agent').some((agent) => idsOf(agent.tools).includes(this.id));
    form.part('unused').prop('hidden', isUsed);
    parameters = new ParametersEditor(form);
  },
  oneditresize: () => parameters?.resize(),
  oneditsave() {
    new DialogForm(this).save();
    closeParameters();
  },
  oneditcancel: closeParameters,
  oneditdelete: closeParameters,
});
