import { distinct } from '../../common/collections';
import { holdsAt } from '../model/validity';
import type { GraphDraft } from './graph-draft';
import type { Triple } from './relationship-merger';

const WITHIN = ['located_in', 'part_of', 'belongs_to', 'contained_in', 'inside', 'within'];
const HOLDS = ['contains', 'includes', 'has', 'has_part', 'holds', 'houses', 'consists_of'];
const LEVELS = 4;

/** Knows which places lie in which, so that "in Plant 1" does not end "in Hall B" when the plant holds the hall. */
export class Places {
  private readonly containers = new Map<string, string[]>();

  /** Loads what holds these entities, level by level. */
  static async load(draft: GraphDraft, entityIds: string[]): Promise<void> {
    const seen = new Set<string>();
    for (let level = 0, ids = distinct(entityIds); level < LEVELS && ids.length > 0; level++) {
      for (const id of ids) seen.add(id);
      const found = await draft.loadContainers(ids, WITHIN, HOLDS);
      ids = distinct(found.flatMap(({ sourceId, targetId }) => [sourceId, targetId])).filter((id) => !seen.has(id));
    }
  }

  constructor(draft: GraphDraft, stated: Triple[], time: string) {
    const known = draft.relationships.values().filter((relationship) => holdsAt(relationship, time));
    for (const { sourceId, type, targetId } of [...known, ...stated]) {
      if (WITHIN.includes(type)) this.add(sourceId, targetId);
      else if (HOLDS.includes(type)) this.add(targetId, sourceId);
    }
  }

  areNested(a: string, b: string): boolean {
    return this.liesIn(a, b) || this.liesIn(b, a);
  }

  private add(inner: string, outer: string): void {
    if (!this.containers.get(inner)?.push(outer)) this.containers.set(inner, [outer]);
  }

  private liesIn(inner: string, outer: string): boolean {
    for (let level = 0, ids = [inner]; level < LEVELS && ids.length > 0; level++) {
      ids = distinct(ids.flatMap((id) => this.containers.get(id) ?? []));
      if (ids.includes(outer)) return true;
    }
    return false;
  }
}
