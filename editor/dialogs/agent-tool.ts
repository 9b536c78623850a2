import { toolNameOf } from '../../lib/agent/tools/tool-names';
import { TOOL_PROPERTIES } from '../../nodes/agent-tool/properties';
import { idsOf, nodesOfType } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { DialogForm } from './form/dialog-form';
import { italicWhenNamed } from './form/node-label';
import { jsonSchemaProblem, parseJsonObject, propertiesOf } from './form/properties';
import { ParametersEditor } from './tool/parameters-editor';

const t = translatorFor('agent-tool');

let parameters: ParametersEditor | undefined;

function parametersProblem(value: unknown, tool: Red.Node): string | undefined {
  const isObject = (parseJsonObject(value)?.type ?? 'object') === 'object';
  return isObject ? jsonSchemaProblem(value, tool) : t('error.notAnObject');
}

function closeParameters(): void {
  parameters?.destroy();
  parameters = undefined;
}

RED.nodes.registerType('agent-tool', {
  category: 'agent',
  color: '#CCC0EC',
  icon: 'font-awesome/fa-wrench',
  ...propertiesOf(t, TOOL_PROPERTIES, { parameters: parametersProblem }),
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
