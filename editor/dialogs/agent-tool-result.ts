import { TOOL_RESULT_PROPERTIES } from '../../nodes/agent-tool-result/properties';
import { translatorFor } from '../canvas/translator';
import { DialogForm } from './form/dialog-form';
import { italicWhenNamed } from './form/node-label';
import { propertiesOf } from './form/properties';

RED.nodes.registerType('agent-tool-result', {
  category: 'agent',
  color: '#CCC0EC',
  icon: 'font-awesome/fa-reply',
  align: 'right',
  ...propertiesOf(translatorFor('agent-tool-result'), TOOL_RESULT_PROPERTIES),
  inputs: 1,
  outputs: 0,
  paletteLabel() {
    return this._('paletteLabel');
  },
  label() {
    return this.name || this._('paletteLabel');
  },
  labelStyle: italicWhenNamed,
  oneditsave() {
    new DialogForm(this).save();
  },
});
