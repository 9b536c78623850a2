import type { RefObject } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { EntityDetail, EntitySummary, GraphView, RelationshipDetail } from '../../../lib/graph/view/view-types';
import type { Layer } from '../../../lib/memory/audience';
import type { TabProps } from '../../panel/tab-props';
import type { GraphCanvas } from '../canvas/graph-canvas';
import type { Picked } from '../canvas/scene';
import { LayerApi } from '../data/layer-api';
import { type Remote, useRemote } from '../data/use-remote';
import { failureText } from '../text';
import { TypeColours } from '../type-colours';

/** The route's limit. The neighbourhood that was opened first gives way. */
const MOST_EXPANDED = 30;

/** What stands beside the picture in place of the selection's details. */
export type Pane =
  | { kind: 'entity'; entity?: EntityDetail }
  | { kind: 'merge'; entity: EntitySummary }
  | { kind: 'relationship'; relationship?: RelationshipDetail; source?: EntitySummary }
  | { kind: 'layers' | 'jobs' | 'shortcuts' };

export interface Notice {
  text: string;
  kind: 'done' | 'undoable' | 'busy' | 'error';
}

/** The state of the view of one layer, which all its parts share. */
export interface Explorer {
  tab: TabProps;
  layer: Layer;
  api: LayerApi;
  view: Remote<GraphView>;
  /** Changes whenever what is on show should be read again. */
  revision: string;
  colours: TypeColours;
  canvas: RefObject<GraphCanvas>;
  selected: Picked | null;
  pane: Pane | null;
  ended: boolean;
  notice: Notice | null;
  select(picked: Picked | null): void;
  /** Selects it, loads the neighbours of these entities, and brings it into view. */
  reveal(picked: Picked, entityIds?: string[]): void;
  expand(entityIds: string[]): void;
  openPane(pane: Pane | null): void;
  setEnded(ended: boolean): void;
  notify(notice: Notice | null): void;
  /** Runs the work, and shows its failure as a notice. */
  attempt(work: () => Promise<unknown>): void;
  refresh(): void;
}

export function useExplorer(tab: TabProps, layer: Layer): Explorer {
  const api = new LayerApi(tab.api, layer);
  const colours = useMemo(() => new TypeColours(), []);
  const canvas = useRef<GraphCanvas>(null);
  const [selected, select] = useState<Picked | null>(null);
  const [pane, openPane] = useState<Pane | null>(null);
  const [ended, setEnded] = useState(false);
  const [around, setAround] = useState<string[]>([]);
  const [notice, notify] = useState<Notice | null>(null);
  const [refreshes, setRefreshes] = useState(0);
  const revision = `${tab.revisions.graph}.${refreshes}`;
  const view = useRemote(() => api.view(ended, around), [revision, ended, around], tab.visible);

  function expand(ids: string[]): void {
    setAround((before) => [...new Set([...before.filter((id) => !ids.includes(id)), ...ids])].slice(-MOST_EXPANDED));
  }

  function reveal(picked: Picked, entityIds = [picked.id]): void {
    select(picked);
    expand(entityIds);
    canvas.current?.fit(picked);
  }

  return {
    ...{ tab, layer, api, view, revision, colours, canvas, selected, pane, ended, notice },
    ...{ select, reveal, expand, openPane, setEnded, notify },
    attempt: (work) => void work().catch((failure) => notify({ kind: 'error', text: failureText(failure) })),
    refresh: () => setRefreshes((count) => count + 1),
  };
}
