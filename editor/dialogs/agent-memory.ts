import { storeNameProblem, tableNameOf } from '../../lib/storage/store-name';
import { MEMORY_PROPERTIES } from '../../nodes/agent-memory/properties';
import { deployedNode } from '../canvas/deployed-flows';
import { textOf } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { DialogForm } from './form/dialog-form';
import { propertiesOf } from './form/properties';
import { storeOf } from './memory/store-names';
import { StoresSection } from './memory/stores-section';

const t = translatorFor('agent-memory');

function eventsProblem(value: unknown, memory: Red.Node): string | undefined {
  const facts = textOf(DialogForm.currentValue(memory, 'facts'));
  const isSameTable = tableNameOf(facts) === tableNameOf(textOf(value));
  return storeNameProblem(textOf(value)) ?? (isSameTable ? t('error.sameTable') : undefined);
}

RED.nodes.registerType('agent-memory', {
  category: 'config',
  ...propertiesOf(t, MEMORY_PROPERTIES, { facts: (value) => storeNameProblem(textOf(value)), events: eventsProblem }),
  label() {
    return this.name || storeOf(this, 'facts');
  },
  oneditprepare() {
    const form = new DialogForm(this);
    form.prepare();
    form.nameBlankChoice('storage', t('option.embedded'));
    form.nameBlankChoice('embeddingModel', t('option.noEmbeddingModel'));
    form.nameBlankChoice('rerankModel', t('option.noRerankModel'));
    form.onChange(['scope'], () => {
      form.part('scope-hint').text(t(form.text('scope') === 'user' ? 'hint.userScope' : 'hint.sessionScope'));
      const becomesPrivate = form.text('scope') === 'user' && deployedNode(this.id)?.scope !== 'user';
      form.part('graph-stays').prop('hidden', !becomesPrivate || !this.users?.some(({ id }) => deployedNode(id)));
    });
    new StoresSection(form);
  },
  oneditsave() {
    new DialogForm(this).save();
  },
});
