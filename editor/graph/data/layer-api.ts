import type {
  EditResult,
  EntityDetail,
  EntitySummary,
  GraphEdit,
  GraphView,
  RelationshipDetail,
} from '../../../lib/graph/view/view-types';
import type { Layer } from '../../../lib/memory/audience';
import type { AgentApi, Query } from '../../panel/tab-props';

export function layerKey({ userId, sessionId }: Layer): string {
  return JSON.stringify([userId, sessionId]);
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

  view(ended: boolean, around: string[]): Promise<GraphView> {
    return this.get('graph', { ended: ended || undefined, around: around.join() || undefined });
  }

  search(q: string): Promise<EntitySummary[]> {
    return this.get('graph/search', { q });
  }

  /** With the connections of its first `pages` pages. */
  async entity(id: string, ended = false, pages = 1): Promise<EntityDetail> {
    const read = (page: number): Promise<EntityDetail> =>
      this.get(`graph/entities/${encodeURIComponent(id)}`, { ended: ended || undefined, page: page || undefined });
    const all = await Promise.all(Array.from({ length: pages }, (_, page) => read(page)));
    return {
      ...all.at(-1)!,
      outgoing: all.flatMap(({ outgoing }) => outgoing),
      incoming: all.flatMap(({ incoming }) => incoming),
    };
  }

  relationship(id: string): Promise<RelationshipDetail> {
    return this.get(`graph/relationships/${encodeURIComponent(id)}`, {});
  }

  edit(edit: GraphEdit): Promise<EditResult> {
    return this.api.send('POST', 'graph/edits', { ...this.layer, edit });
  }

  undo(undo: string): Promise<unknown> {
    return this.api.send('POST', 'graph/undo', { undo });
  }

  private get<T>(path: string, query: Query): Promise<T> {
    return this.api.get(path, { ...this.layer, ...query });
  }
}
