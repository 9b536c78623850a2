import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { EntitySummary, RelationshipDetail } from '../../../lib/graph/view/view-types';
import { sentenceOf, spaced, t } from '../text';
import { EditForm, type FormProps, TextRow } from './edit-form';
import { EntityRow } from './entity-row';
import { PropertiesEditor, propertiesOf } from './properties-editor';
import { rowsOf } from './property-rows';
import { usePeriod } from './use-period';

interface Props extends FormProps {
  opened?: RelationshipDetail;
  /** The source that a new relationship starts with. */
  from?: EntitySummary;
}

export function RelationshipForm({ opened, from, ...form }: Props): JSX.Element {
  const { explorer, edits } = form;
  const [source, setSource] = useState(opened?.source ?? from);
  const [type, setType] = useState(spaced(opened?.type ?? ''));
  const [target, setTarget] = useState(opened?.target);
  const [key, setKey] = useState(opened?.key ?? '');
  const period = usePeriod(opened);
  const [rows, setRows] = useState(rowsOf(opened?.properties ?? {}));

  async function save(): Promise<void> {
    if (!source) throw new Error(t('problem.source'));
    if (!type.trim()) throw new Error(t('problem.type'));
    if (!target) throw new Error(t('problem.target'));
    const latest = opened && (await explorer.api.relationship(opened.id));
    const fields = {
      id: opened?.id,
      sourceId: source.id,
      type: type.trim(),
      targetId: target.id,
      key: key === (opened?.key ?? '') ? undefined : key.trim(),
      ...period.read(latest),
      properties: propertiesOf(rows, opened?.properties, latest?.properties),
    };
    await edits.apply({ action: 'saveRelationship', ...fields }, sentenceOf({ source, type, key, target }));
  }

  return (
    <EditForm {...form} title={t(opened ? 'form.editRelationship' : 'command.addRelationship')} onSave={save}>
      <EntityRow explorer={explorer} label={t('field.source')} value={source} onChange={setSource} />
      <TextRow
        label={t('field.type')}
        value={type}
        first={Boolean(source)}
        placeholder={t('form.relationshipTypeHint')}
        suggestions={explorer.view.data?.relationships.map((each) => spaced(each.type))}
        onInput={setType}
      />
      <EntityRow explorer={explorer} label={t('field.target')} value={target} onChange={setTarget} />
      {period.rows}
      <TextRow label={t('field.key')} value={key} placeholder={t('form.keyHint')} onInput={setKey} />
      <PropertiesEditor rows={rows} onChange={setRows} />
    </EditForm>
  );
}
