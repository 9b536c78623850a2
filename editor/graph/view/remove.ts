import { counted } from '../../ui/messages';
import type { Subject } from '../data/layer-api';
import { sentenceOf, t } from '../text';
import type { Edits } from './edits';
import type { Explorer } from './use-explorer';

/** Deleting an entity asks first when this many relationships and notes hang on it. */
const LARGE = 10;

async function removeEntity({ api, tab, select }: Explorer, edits: Edits, id: string): Promise<void> {
  const [{ name, total }, notes] = await Promise.all([api.entity(id, 'any'), api.notes({ entity: id })]);
  if (total + notes.total >= LARGE) {
    const text = [
      total > 0 && t('remove.text', { relationships: counted('relationships', total) }),
      notes.total > 0 && t('remove.notes', { notes: counted('notes', notes.total) }),
      t('remove.undo'),
    ];
    const question = { title: t('remove.title', { name }), text: text.filter(Boolean).join(' ') };
    if (!(await tab.confirm({ ...question, action: t('command.remove') }))) return select({ kind: 'entity', id });
  }
  await edits.apply({ action: 'deleteEntity', id }, name);
}

export async function remove(explorer: Explorer, edits: Edits, { kind, id }: Subject): Promise<void> {
  const { api } = explorer;
  // The selection goes first, so that a second press has nothing to delete.
  explorer.select(null);
  if (kind === 'entity') return removeEntity(explorer, edits, id);
  if (kind === 'note') return edits.apply({ action: 'deleteNote', id }, (await api.note(id)).text);
  return edits.apply({ action: 'deleteRelationship', id }, sentenceOf(await api.relationship(id)));
}
