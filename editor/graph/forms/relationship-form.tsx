import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { EntitySummary, RelationshipDetail } from '../../../lib/graph/view/view-types';
import { spaced, t } from '../text';
import { sentenceOf } from '../view/commands';
import { changedOr, EditForm, type FormProps, FormRow, TextRow } from './edit-form';
import { EntityRow } from './entity-row';
import { PropertiesEditor, propertiesOf } from './properties-editor';
import { rowsOf } from './property-rows';

interface Props extends FormProps {
  opened?: RelationshipDetail;
  /** The source that a new relationship starts with. */
  from?: EntitySummary;
}

function hasEnded(relationship?: RelationshipDetail): boolean {
  return Boolean(relationship?.validTo);
}

export function RelationshipForm({ explorer, edits, opened, from }: Props): JSX.Element {
  const [source, setSource] = useState(opened?.source ?? from);
  const [type, setType] = useState(spaced(opened?.type ?? ''));
  const [target, setTarget] = useState(opened?.target);
  const [ended, setEnded] = useState(hasEnded(opened));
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
      ended: changedOr(ended, hasEnded(opened), hasEnded(latest)),
      properties: propertiesOf(rows, opened?.properties, latest?.properties),
    };
    await edits.apply({ action: 'saveRelationship', ...fields }, sentenceOf({ source, type, target }));
  }

  return (
    <EditForm explorer={explorer} title={t(opened ? 'form.editRelationship' : 'command.addRelationship')} onSave={save}>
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
      {opened && (
        <FormRow label="">
          <label class="amg-row">
            <input type="checkbox" checked={ended} onChange={() => setEnded(!ended)} />
            {t('form.ended')}
          </label>
        </FormRow>
      )}
      <PropertiesEditor rows={rows} onChange={setRows} />
    </EditForm>
  );
}
