import { DialogForm } from './form/dialog-form';
import { italicWhenNamed } from './form/node-label';
import { CONFIG_VERSION } from './form/properties';

RED.nodes.registerType('agent-tool-result', {
  category: 'agent',
  color: '#CCC0EC',
  icon: 'font-awesome/fa-reply',
  align: 'right',
  defaults: { name: { value: '' }, configVersion: CONFIG_VERSION },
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
