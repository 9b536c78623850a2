import type { RelationshipDetail } from '../../../lib/graph/view/view-types';
import type { Picked } from '../canvas/scene';
import type { Command } from '../shortcuts';
import { spaced } from '../text';
import type { Edits } from './use-edits';
import type { Explorer, Pane } from './use-explorer';

const ZOOM_STEP = 1.4;

/** A command that cannot be used just now is missing. Buttons and keys run the same ones. */
export type Commands = Partial<Record<Command, () => void>>;

export function sentenceOf({ source, type, target }: Pick<RelationshipDetail, 'source' | 'type' | 'target'>): string {
  return `${source.name} ${spaced(type)} ${target.name}`;
}

export function isForm(pane: Pane | null): boolean {
  return pane?.kind === 'entity' || pane?.kind === 'merge' || pane?.kind === 'relationship';
}

function selectionCommands(explorer: Explorer, edits: Edits, { kind, id }: Picked): Commands {
  const { api, attempt, openPane } = explorer;
  /** The selection goes first, so that a second press has nothing to delete. */
  function remove(action: 'deleteEntity' | 'deleteRelationship', readName: () => Promise<string>): void {
    explorer.select(null);
    attempt(async () => edits.apply({ action, id }, await readName()));
  }
  if (kind === 'relationship') {
    return {
      edit: () => attempt(async () => openPane({ kind, relationship: await api.relationship(id) })),
      remove: () => remove('deleteRelationship', async () => sentenceOf(await api.relationship(id))),
    };
  }
  return {
    addRelationship: () => attempt(async () => openPane({ kind: 'relationship', source: await api.entity(id) })),
    edit: () => attempt(async () => openPane({ kind, entity: await api.entity(id) })),
    merge: () => attempt(async () => openPane({ kind: 'merge', entity: await api.entity(id) })),
    remove: () => remove('deleteEntity', async () => (await api.entity(id)).name),
  };
}

function editCommands(explorer: Explorer, edits: Edits): Commands {
  const { openPane, selected, view } = explorer;
  return {
    addEntity: () => openPane({ kind: 'entity' }),
    addRelationship: view.data?.entities.length ? () => openPane({ kind: 'relationship' }) : undefined,
    undo: edits.canUndo ? () => explorer.attempt(edits.undo) : undefined,
    ...(selected && selectionCommands(explorer, edits, selected)),
  };
}

export function commandsOf(explorer: Explorer, edits: Edits, focusSearch: () => void): Commands {
  const { canvas, selected, pane, openPane } = explorer;
  const typing = isForm(pane);
  const deselect = selected ? () => explorer.select(null) : undefined;
  return {
    search: focusSearch,
    expand: selected?.kind === 'entity' ? () => explorer.reveal(selected) : undefined,
    fit: () => canvas.current?.fit(),
    tidy: () => canvas.current?.tidy(),
    zoomIn: () => canvas.current?.camera.zoomBy(ZOOM_STEP),
    zoomOut: () => canvas.current?.camera.zoomBy(1 / ZOOM_STEP),
    toggleEnded: () => explorer.setEnded(!explorer.ended),
    close: pane ? () => openPane(null) : deselect,
    // Nothing but Save and Cancel replaces a half-typed form.
    shortcuts: typing ? undefined : () => openPane(pane?.kind === 'shortcuts' ? null : { kind: 'shortcuts' }),
    ...(explorer.tab.canWrite && !typing && editCommands(explorer, edits)),
  };
}
