import type { RefObject } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type {
  EntityDetail,
  EntitySummary,
  GraphView,
  NoteSummary,
  RelationshipDetail,
} from '../../../lib/graph/view/view-types';
import type { Layer } from '../../../lib/memory/audience';
import type { TabProps } from '../../panel/tab-props';
import { errorText } from '../../ui/format';
import { type Loaded, useRequest } from '../../ui/use-request';
import type { GraphCanvas } from '../canvas/graph-canvas';
import { LayerApi, type NoteQuery, type Subject } from '../data/layer-api';
import { isShownAt, type Moment } from '../dates';
import { TypeColours } from '../type-colours';

/** The route's limit. The neighbourhood that was opened first gives way. */
const MOST_EXPANDED = 30;

/** What stands beside the picture in place of the selection's details. */
export type Pane =
  | { kind: 'entity'; entity?: EntityDetail }
  | { kind: 'merge'; entity: EntitySummary }
  | { kind: 'relationship'; relationship?: RelationshipDetail; source?: EntitySummary }
  | { kind: 'note'; note?: NoteSummary; about?: string }
  | { kind: 'layers' | 'jobs' | 'shortcuts' };

export interface Notice {
  text: string;
  kind: 'done' | 'busy' | 'error';
  /** The command that takes it back. */
  offer?: 'undo' | 'redo';
}

/** A layer, and perhaps what to open in it. */
export interface Place {
  layer: Layer;
  subject?: Subject;
}

/** What outlives the view of one layer. */
export interface Frame {
  tab: TabProps;
  notice: Notice | null;
  notify(notice: Notice | null): void;
  go(place: Place): void;
  /** Drops all that is on show, and looks for a layer again. */
  restart(): void;
}

/** The state of the view of one layer, which all its parts share. */
export interface Explorer extends Frame {
  layer: Layer;
  api: LayerApi;
  view: Loaded<GraphView>;
  /** Changes whenever what is on show should be read again. */
  revision: string;
  colours: TypeColours;
  canvas: RefObject<GraphCanvas>;
  selected: Subject | null;
  pane: Pane | null;
  /** The list of notes, which lies under any details or pane. Null while it is closed. */
  noteList: (NoteQuery & { pages: number }) | null;
  moment: Moment;
  select(subject: Subject | null): void;
  /** Selects it and loads what it takes to draw it. Unless told not to, it moves the view there. */
  reveal(subject: Subject, moveView?: boolean): void;
  /** Draws the entity's neighbours, or the next page of them. */
  expand(entityId: string): void;
  openPane(pane: Pane | null): void;
  listNotes(list: Explorer['noteList']): void;
  setMoment(moment: Moment): void;
  /** Runs the work, and shows its failure as a notice. */
  attempt(work: () => Promise<unknown>): void;
  refresh(): void;
}

export function isForm(pane: Pane | null): boolean {
  return pane !== null && ['entity', 'merge', 'relationship', 'note'].includes(pane.kind);
}

export function useExplorer(frame: Frame, layer: Layer): Explorer {
  const { tab, notify } = frame;
  const api = new LayerApi(tab.api, layer);
  const colours = useMemo(() => new TypeColours(), []);
  const canvas = useRef<GraphCanvas>(null);
  const [selected, select] = useState<Subject | null>(null);
  const [pane, openPane] = useState<Pane | null>(null);
  const [noteList, listNotes] = useState<Explorer['noteList']>(null);
  const [moment, setMoment] = useState<Moment>('now');
  const [expanded, setExpanded] = useState<[id: string, pages: number][]>([]);
  const [refreshes, setRefreshes] = useState(0);
  const revision = `${tab.revisions.graph}.${refreshes}`;
  const around = expanded.map((each) => each.join(':')).join();
  const view = useRequest(() => api.view(moment, around), tab.visible, [revision, moment, around]);

  function attempt(work: () => Promise<unknown>): void {
    work().catch((error: unknown) => notify({ kind: 'error', text: errorText(error) }));
  }

  function addNeighbours(id: string, morePages = 0): void {
    setExpanded((before) => {
      const pages = (new Map(before).get(id) ?? 1 - morePages) + morePages;
      return [...before.filter(([other]) => other !== id), [id, pages] as [string, number]].slice(-MOST_EXPANDED);
    });
  }

  async function drawRelationship(id: string): Promise<void> {
    const relationship = await api.relationship(id);
    setMoment((shown) => (isShownAt(relationship, shown) ? shown : 'any'));
    for (const end of [relationship.sourceId, relationship.targetId]) addNeighbours(end);
  }

  function reveal({ kind, id }: Subject, moveView = true): void {
    select({ kind, id });
    if (kind === 'note') return;
    if (kind === 'entity') addNeighbours(id);
    else attempt(() => drawRelationship(id));
    if (moveView) canvas.current?.fit({ kind, id });
  }

  function expand(id: string): void {
    addNeighbours(id, view.data?.moreNeighbours[id] ? 1 : 0);
    canvas.current?.fit({ kind: 'entity', id });
  }

  return {
    ...{ ...frame, layer, api, view, revision, colours, canvas, selected, pane, noteList, moment },
    ...{ select, reveal, expand, openPane, listNotes, setMoment, attempt },
    refresh: () => setRefreshes((count) => count + 1),
  };
}
