import { useRef } from 'preact/hooks';
import type { GraphEdit } from '../../../lib/graph/view/view-types';
import type { ApiFailure } from '../../panel/tab-props';
import { t } from '../text';
import type { Explorer } from './use-explorer';

export interface Edits {
  canUndo: boolean;
  /** `name` is what the notice calls the thing that was changed. Rejects with a message fit to show. */
  apply(edit: GraphEdit, name: string): Promise<void>;
  undo(): Promise<void>;
}

function showResult(explorer: Explorer, edit: GraphEdit, id: string | null): void {
  if (id === null) return explorer.select(null);
  const isRelationship = edit.action === 'saveRelationship';
  explorer.select({ kind: isRelationship ? 'relationship' : 'entity', id });
  explorer.expand(isRelationship ? [edit.sourceId, edit.targetId] : [id]);
  if (isRelationship && edit.ended) explorer.setEnded(true);
}

export function useEdits(explorer: Explorer): Edits {
  const done = useRef<{ undo: string; name: string }[]>([]).current;
  const undoing = useRef<Promise<unknown>>(Promise.resolve());

  async function apply(edit: GraphEdit, name: string): Promise<void> {
    const { id, undo } = await explorer.api.edit(edit);
    done.push({ undo, name });
    explorer.openPane(null);
    showResult(explorer, edit, id);
    explorer.notify({ kind: 'undoable', text: t(`done.${edit.action}`, { name }) });
    explorer.refresh();
  }

  async function undoLatest(): Promise<void> {
    const latest = done.pop();
    if (!latest) return;
    await explorer.api.undo(latest.undo).catch((failure: ApiFailure) => {
      // A refusal is final, and must not stand in the way of older edits. An outage may pass.
      if (failure.status === 0 || failure.status >= 500) done.push(latest);
      throw failure;
    });
    explorer.notify({ kind: 'done', text: t('done.undo', { name: latest.name }) });
    explorer.refresh();
  }

  /** Quick presses take edits back strictly one after the other. */
  function undo(): Promise<void> {
    return (undoing.current = undoing.current.then(undoLatest, undoLatest));
  }

  return { canUndo: done.length > 0, apply, undo };
}
