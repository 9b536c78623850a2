import type {
  EditResult,
  EntityDetail,
  EntityMatches,
  GraphEdit,
  GraphView,
  LayerList,
  NoteDetail,
  NoteList,
  NoteSummary,
  RelationshipDetail,
  Sourced,
} from '../../../lib/graph/view/view-types';
import type { Layer } from '../../../lib/memory/audience';
import type { AgentApi, GraphLink, Query } from '../../panel/tab-props';
import { dayIn, type Moment } from '../dates';

const DETAIL_PATHS = { entity: 'graph/entities', relationship: 'graph/relationships', note: 'graph/notes' };

/** An entity, a relationship or a note. */
export type Subject = Omit<GraphLink, 'layer'>;

export interface NoteQuery {
  kind?: NoteSummary['kind'];
  q?: string;
  entity?: string;
  at?: string;
}

export function layerKey({ userId, sessionId }: Layer): string {
  return JSON.stringify([userId, sessionId]);
}

function momentQuery(moment: Moment): Query {
  return { ended: moment === 'any' || undefined, at: dayIn(moment) };
}

/** Reads the first `pages` pages, so that a live list has no gaps. Gives the last, with the `lists` of all joined. */
async function readPages<List extends string, Page extends Record<List, unknown[]>>(
  pages: number,
  lists: List[],
  read: (page: number | undefined) => Promise<Page>,
): Promise<Page> {
  const all = await Promise.all(Array.from({ length: pages }, (_, page) => read(page || undefined)));
  const joined = lists.map((list) => [list, all.flatMap((page): unknown[] => page[list])]);
  return { ...all.at(-1), ...Object.fromEntries(joined) } as Page;
}

export function readLayers(api: AgentApi, search = '', pages = 1): Promise<LayerList> {
  return readPages(pages, ['layers'], async (page) => {
    const { layers, more } = await api.get<LayerList>('graph/layers', { search: search || undefined, page });
    // Every page starts with the agent-wide layer.
    return { layers: page ? layers.slice(1) : layers, more };
  });
}

/** The routes of one layer of one agent's graph. */
export class LayerApi {
  private readonly layer: Query;

  constructor(
    private readonly api: AgentApi,
    { userId, sessionId }: Layer,
  ) {
    this.layer = { userId: userId ?? undefined, sessionId: sessionId ?? undefined };
  }

  /** `around` is a list of `id:pages`. */
  view(moment: Moment, around: string): Promise<GraphView> {
    return this.get('graph', { ...momentQuery(moment), around: around || undefined });
  }

  search(q: string, pages = 1): Promise<EntityMatches> {
    return readPages(pages, ['entities'], (page) => this.get<EntityMatches>('graph/matches', { q, page }));
  }

  entity(id: string, moment: Moment = 'now', pages = 1): Promise<EntityDetail> {
    return readPages(pages, ['outgoing', 'incoming'], (page) =>
      this.detail<EntityDetail>({ kind: 'entity', id }, { ...momentQuery(moment), page }),
    );
  }

  relationship(id: string): Promise<RelationshipDetail> {
    return this.detail({ kind: 'relationship', id });
  }

  note(id: string): Promise<NoteDetail> {
    return this.detail({ kind: 'note', id });
  }

  notes(query: NoteQuery, pages = 1): Promise<NoteList> {
    return readPages(pages, ['notes'], (page) => this.get<NoteList>('graph/notes', { ...query, page }));
  }

  sources(subject: Subject, pages: number): Promise<Sourced> {
    return readPages(pages, ['sources'], (sourcePage) => this.detail<Sourced>(subject, { sourcePage }));
  }

  edit(edit: GraphEdit): Promise<EditResult> {
    return this.api.send('POST', 'graph/edits', { ...this.layer, edit });
  }

  private detail<T>({ kind, id }: Subject, query: Query = {}): Promise<T> {
    return this.get(`${DETAIL_PATHS[kind]}/${encodeURIComponent(id)}`, query);
  }

  private get<T>(path: string, query: Query): Promise<T> {
    return this.api.get(path, { ...this.layer, ...query });
  }
}
