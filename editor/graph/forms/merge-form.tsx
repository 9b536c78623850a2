import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { EntitySummary } from '../../../lib/graph/view/view-types';
import { t } from '../text';
import { EditForm, type FormProps } from './edit-form';
import { EntityRow } from './entity-row';

export function MergeForm({ entity, ...form }: FormProps & { entity: EntitySummary }): JSX.Element {
  const { explorer, edits } = form;
  const [into, setInto] = useState<EntitySummary>();
  const { id, name } = entity;

  async function save(): Promise<void> {
    if (!into) throw new Error(t('problem.into'));
    await edits.apply({ action: 'mergeEntities', id, intoId: into.id }, name);
  }

  return (
    <EditForm {...form} title={t('form.mergeTitle', { name })} action={t('form.merge')} onSave={save}>
      <EntityRow explorer={explorer} label={t('field.into')} value={into} except={id} onChange={setInto} />
      <p class="am-hint">{t('form.mergeHint', { name })}</p>
    </EditForm>
  );
}
