import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { deployedNode } from '../../../canvas/deployed-flows';
import { editNode } from '../../../canvas/edit-node';
import { nodeLabel, nodesOfType, textOf } from '../../../canvas/flow-nodes';
import { STORE_KINDS, storeOf } from '../../../dialogs/memory/store-names';
import { Section, whyReadOnly } from '../../common/flow-edit';
import { t } from '../../../ui/messages';
import { Field, Notice } from '../../../ui/widgets';

interface ChoiceProps {
  memory: Red.Node;
  property: 'storage' | 'scope';
  /** Values and their labels. The first is the default. */
  options: [string, string][];
}

function Choice({ memory, property, options }: ChoiceProps): JSX.Element {
  const value = textOf(memory[property]) || options[0]![0];
  // Such as `${NAME}`, which must not be shown as the default.
  const unlisted = options.some(([known]) => known === value) ? [] : [[value, value]];
  return (
    <Field label={t(`settings.${property}`)}>
      <select
        disabled={Boolean(whyReadOnly(memory))}
        value={value}
        onChange={(event) => editNode(memory, { [property]: event.currentTarget.value })}
      >
        {[...options, ...unlisted].map(([id, label]) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function MemoryForm({ memory }: { memory: Red.Node }): JSX.Element {
  /** Kept apart until the box is left, so that a whole name is one step of undo. */
  const [typedName, setTypedName] = useState<string>();
  function saveName(): void {
    if (typedName !== undefined) editNode(memory, { name: typedName });
    setTypedName(undefined);
  }
  const agents = nodesOfType('agent').filter((agent) => agent.memory === memory.id);
  const deployed = deployedNode(memory.id);
  const storages = nodesOfType('agent-storage')
    .filter(({ z }) => !z || z === memory.z)
    .map((storage): [string, string] => [storage.id, storage._def.label.call(storage)]);
  const scopes = ['session', 'user'].map((scope): [string, string] => [scope, t(`settings.scopes.${scope}`)]);
  return (
    <Section title={t('settings.title')} hint={t('settings.help', { agents: agents.map(nodeLabel).join(', ') })}>
      <Field label={t('settings.name')}>
        <input
          disabled={Boolean(whyReadOnly(memory))}
          value={typedName ?? textOf(memory.name)}
          onInput={(event) => setTypedName(event.currentTarget.value)}
          onChange={saveName}
        />
      </Field>
      <Choice memory={memory} property="storage" options={[['', t('settings.embedded')], ...storages]} />
      <Choice memory={memory} property="scope" options={scopes} />
      <p class="am-hint am-under-field">{t('settings.movesNothing')}</p>
      {memory.scope === 'user' && deployed && deployed.scope !== 'user' && (
        <Notice kind="warning">{t('settings.graphStays')}</Notice>
      )}
      {STORE_KINDS.map((kind) => (
        <div key={kind} class="am-field">
          <span>{t(`settings.${kind}`)}</span>
          <span class="am-json am-clip">{storeOf(memory, kind)}</span>
        </div>
      ))}
      <button
        type="button"
        class="am-link am-under-field"
        onClick={() => RED.editor.editConfig('', memory.type, memory.id)}
      >
        {t('settings.openNode')}
      </button>
    </Section>
  );
}
