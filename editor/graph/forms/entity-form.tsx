import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { EntityDetail } from '../../../lib/graph/view/view-types';
import { t } from '../text';
import { changedOr, EditForm, type FormProps, FormRow, TextRow } from './edit-form';
import { PropertiesEditor, propertiesOf } from './properties-editor';
import { rowsOf } from './property-rows';

/** Without the qualifier, which has its own field. */
function nameOf(entity: EntityDetail | undefined): string | undefined {
  const ending = ` (${entity?.qualifier})`;
  return entity?.qualifier && entity.name.endsWith(ending) ? entity.name.slice(0, -ending.length) : entity?.name;
}

export function EntityForm({ entity, ...form }: FormProps & { entity?: EntityDetail }): JSX.Element {
  const { explorer, edits } = form;
  const [name, setName] = useState(nameOf(entity) ?? '');
  const [qualifier, setQualifier] = useState(entity?.qualifier ?? '');
  const [type, setType] = useState(entity?.type ?? '');
  const [aliases, setAliases] = useState(entity?.aliases.join('\n') ?? '');
  const [rows, setRows] = useState(rowsOf(entity?.properties ?? {}));

  async function save(): Promise<void> {
    if (!name.trim()) throw new Error(t('problem.name'));
    const latest = entity && (await explorer.api.entity(entity.id));
    const learnt = latest?.aliases.filter((alias) => !entity?.aliases.includes(alias)) ?? [];
    const typed = aliases.split('\n').map((alias) => alias.trim());
    const fields = {
      id: entity?.id,
      name: changedOr(name.trim(), nameOf(entity), nameOf(latest)),
      qualifier: changedOr(qualifier.trim(), entity?.qualifier ?? '', latest?.qualifier ?? ''),
      type: changedOr(type.trim(), entity?.type, latest?.type),
      aliases: [...new Set([...typed, ...learnt])].filter(Boolean),
      properties: propertiesOf(rows, entity?.properties, latest?.properties),
    };
    await edits.apply(
      { action: 'saveEntity', ...fields },
      fields.qualifier ? `${fields.name} (${fields.qualifier})` : fields.name,
    );
  }

  return (
    <EditForm {...form} title={t(entity ? 'form.editEntity' : 'command.addEntity')} onSave={save}>
      <TextRow label={t('field.name')} value={name} onInput={setName} />
      <TextRow
        label={t('field.type')}
        value={type}
        placeholder={t('form.entityTypeHint')}
        suggestions={explorer.view.data?.entities.map((each) => each.type)}
        onInput={setType}
      />
      <TextRow
        label={t('field.qualifier')}
        value={qualifier}
        placeholder={t('form.qualifierHint')}
        onInput={setQualifier}
      />
      <FormRow label={t('field.aliases')}>
        <textarea
          aria-label={t('field.aliases')}
          placeholder={t('form.aliasesHint')}
          rows={Math.min(5, aliases.split('\n').length)}
          value={aliases}
          onInput={({ currentTarget }) => setAliases(currentTarget.value)}
        />
      </FormRow>
      <PropertiesEditor rows={rows} onChange={setRows} />
    </EditForm>
  );
}
