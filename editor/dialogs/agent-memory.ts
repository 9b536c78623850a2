import { storeNameProblem, tableNameOf } from '../../lib/storage/store-name';
import { textOf } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { DialogForm } from './form/dialog-form';
import { CONFIG_VERSION, Properties } from './form/properties';
import { DEFAULT_STORES, storeOf } from './memory/store-names';
import { StoresSection } from './memory/stores-section';

const t = translatorFor('agent-memory');
const property = new Properties(t);

function eventsProblem(value: unknown, memory: Red.Node): string | undefined {
  const facts = textOf(DialogForm.currentValue(memory, 'facts'));
  const isSameTable = tableNameOf(facts) === tableNameOf(textOf(value));
  return storeNameProblem(textOf(value)) ?? (isSameTable ? t('error.sameTable') : undefined);
}

RED.nodes.registerType('agent-memory', {
  category: 'config',
  defaults: {
    name: { value: '' },
    configVersion: CONFIG_VERSION,
    storage: property.config('storage', 'agent-storage', { required: false }),
    facts: property.checked('facts', DEFAULT_STORES.facts, (value) => storeNameProblem(textOf(value))),
    events: property.checked('events', DEFAULT_STORES.events, eventsProblem),
    scope: property.choice('scope', ['session', 'user']),
    retentionDays: property.number('retentionDays', 0, { min: 0 }),
    redactSecrets: { value: true },
  },
  label() {
    return this.name || storeOf(this, 'facts');
  },
  oneditprepare() {
    const form = new DialogForm(this);
    form.prepare();
    form.nameBlankChoice('storage', t('option.embedded'));
    form.onChange(['scope'], () => {
      form.part('scope-hint').text(t(form.text('scope') === 'user' ? 'hint.userScope' : 'hint.sessionScope'));
    });
    new StoresSection(form);
  },
  oneditsave() {
    new DialogForm(this).save();
  },
});
