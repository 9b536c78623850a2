import type { EditResult, GraphEdit } from '../../../lib/graph/view/view-types';
import type { ApiFailure } from '../../panel/tab-props';
import { counted } from '../../ui/messages';
import { historyOf, type PastEdit, type Way } from '../data/edit-history';
import { layerKey } from '../data/layer-api';
import { layerName, t } from '../text';
import type { Explorer } from './use-explorer';

const OTHER_WAY = { undo: 'redo', redo: 'undo' } as const;

export interface Edits {
  /** `name` is what the notice calls the thing that was changed. Rejects with a message fit to show. */
  apply(edit: GraphEdit, name: string): Promise<void>;
  /** The edit that `turn` would undo or redo. */
  next(way: Way): PastEdit | undefined;
  turn(way: Way): Promise<void>;
}

function reportOf({ action }: GraphEdit, name: string, { removed }: EditResult): string {
  const done = t(`done.${action}`, { name });
  const parts = (['relationships', 'notes'] as const).flatMap((kind) =>
    removed[kind] ? counted(kind, removed[kind]) : [],
  );
  return action === 'deleteEntity' && parts.length > 0 ? t('done.with', { done, parts: parts.join(', ') }) : done;
}

function showResult(explorer: Explorer, { action }: GraphEdit, id: string | null): void {
  if (id === null) return explorer.select(null);
  const kind = action === 'saveRelationship' ? 'relationship' : action === 'saveNote' ? 'note' : 'entity';
  explorer.reveal({ kind, id }, false);
}

export function editsOf(explorer: Explorer): Edits {
  const { tab, layer, notify, refresh } = explorer;
  const { agentId } = tab.agent;

  async function apply(edit: GraphEdit, name: string): Promise<void> {
    const result = await explorer.api.edit(edit);
    const text = reportOf(edit, name, result);
    const history = Object.assign(historyOf(agentId), { redo: [], refused: undefined });
    history.undo.push({ token: result.undo, layer, text });
    explorer.openPane(null);
    showResult(explorer, edit, result.id);
    notify({ kind: 'done', text, offer: 'undo' });
    refresh();
  }

  async function turnNext(way: Way): Promise<void> {
    const history = historyOf(agentId);
    const edit = history[way].at(-1);
    if (!edit) return;
    // Someone who presses again after a refusal means the same edit, not the one before it.
    const question = { title: t(`history.${way}Title`), text: t('history.text', { edit: edit.text }) };
    if (history.refused === way && !(await tab.confirm({ ...question, action: t(`command.${way}`) }))) return;
    await tab.api.send('POST', `graph/${way}`, { undo: edit.token }).catch((failure: ApiFailure) => {
      // A refusal is final, and must not stand in the way of other edits. An outage or a deploy passes.
      if (failure.code === 'invalid-input') Object.assign(history, { [way]: history[way].slice(0, -1), refused: way });
      throw failure;
    });
    Object.assign(history, { [way]: history[way].filter((each) => each !== edit), refused: undefined });
    history[OTHER_WAY[way]].push(edit);
    const done = t(`done.${way}`, { edit: edit.text });
    const isHere = layerKey(edit.layer) === layerKey(layer);
    explorer.go({ layer: edit.layer });
    notify({
      kind: 'done',
      text: isHere ? done : t('done.inLayer', { done, layer: layerName(edit.layer) }),
      offer: OTHER_WAY[way],
    });
    refresh();
  }

  function turn(way: Way): Promise<void> {
    const history = historyOf(agentId);
    const next = (): Promise<void> => turnNext(way);
    return (history.turning = history.turning.then(next, next));
  }

  return { apply, turn, next: (way) => historyOf(agentId)[way].at(-1) };
}
