import type { RefObject } from 'preact';
import { mayLeave } from '../../ui/typed-forms';
import type { Subject } from '../data/layer-api';
import { dayIn, today } from '../dates';
import type { Command } from '../shortcuts';
import type { Edits } from './edits';
import { remove } from './remove';
import { type Explorer, isForm } from './use-explorer';

const ZOOM_STEP = 1.4;

/** A command that cannot be used just now is missing. Buttons and keys run the same ones. */
export type Commands = Partial<Record<Command, () => void>>;

function selectionCommands(explorer: Explorer, edits: Edits, selected: Subject): Commands {
  const { api, attempt, openPane } = explorer;
  const { kind, id } = selected;
  const removal = { remove: () => attempt(() => remove(explorer, edits, selected)) };
  if (kind === 'note')
    return { ...removal, edit: () => attempt(async () => openPane({ kind, note: await api.note(id) })) };
  if (kind === 'relationship') {
    return {
      ...removal,
      edit: () => attempt(async () => openPane({ kind, relationship: await api.relationship(id) })),
    };
  }
  return {
    ...removal,
    addRelationship: () => attempt(async () => openPane({ kind: 'relationship', source: await api.entity(id) })),
    addNote: () => attempt(async () => openPane({ kind: 'note', about: (await api.entity(id)).name })),
    edit: () => attempt(async () => openPane({ kind, entity: await api.entity(id) })),
    merge: () => attempt(async () => openPane({ kind: 'merge', entity: await api.entity(id) })),
  };
}

function editCommands(explorer: Explorer, edits: Edits): Commands {
  const { openPane, selected, view, attempt } = explorer;
  return {
    addEntity: () => openPane({ kind: 'entity' }),
    addRelationship: view.data?.entities.length ? () => openPane({ kind: 'relationship' }) : undefined,
    addNote: () => openPane({ kind: 'note' }),
    undo: edits.next('undo') && (() => attempt(() => edits.turn('undo'))),
    redo: edits.next('redo') && (() => attempt(() => edits.turn('redo'))),
    ...(selected && selectionCommands(explorer, edits, selected)),
  };
}

function paneCommands({ pane, selected, noteList, openPane, select, listNotes }: Explorer): Commands {
  return {
    shortcuts: () => openPane(pane?.kind === 'shortcuts' ? null : { kind: 'shortcuts' }),
    notes() {
      listNotes(pane || selected || !noteList ? (noteList ?? { pages: 1 }) : null);
      openPane(null);
      select(null);
    },
  };
}

/** Closes what lies on top. A half-filled form asks first. */
function closing(explorer: Explorer, root: RefObject<HTMLElement>): Commands['close'] {
  const { tab, pane, selected, noteList, moment } = explorer;
  if (pane) return () => void mayLeave(tab, root.current).then((may) => may && explorer.openPane(null));
  if (selected) return () => explorer.select(null);
  if (noteList) return () => explorer.listNotes(null);
  return moment === 'now' ? undefined : () => explorer.setMoment('now');
}

export function commandsOf(explorer: Explorer, edits: Edits, root: RefObject<HTMLElement>): Commands {
  const { canvas, selected, moment, setMoment } = explorer;
  // Nothing replaces a form before it is saved or closed.
  const typing = isForm(explorer.pane);
  return {
    search: () => root.current?.querySelector<HTMLElement>('.amg-search input')?.focus(),
    expand: selected?.kind === 'entity' ? () => explorer.expand(selected.id) : undefined,
    fit: () => canvas.current?.fit(),
    tidy: () => canvas.current?.tidy(),
    zoomIn: () => canvas.current?.camera.zoomBy(ZOOM_STEP),
    zoomOut: () => canvas.current?.camera.zoomBy(1 / ZOOM_STEP),
    toggleEnded: () => setMoment(moment === 'any' ? 'now' : 'any'),
    chooseDay: () => setMoment(dayIn(moment) ? 'now' : today()),
    close: closing(explorer, root),
    ...(!typing && paneCommands(explorer)),
    ...(explorer.tab.canWrite && !typing && editCommands(explorer, edits)),
  };
}
