/** A count that `total` does not have yet is named only when it is not zero. */
export function addCounts(total: Record<string, number>, more: Record<string, number>): void {
  for (const [name, count] of Object.entries(more)) if (count > 0) total[name] = (total[name] ?? 0) + count;
}

export type ForgetCounts = Record<'facts' | 'events' | 'entities' | 'relationships' | 'reviews' | 'jobs', number> &
  Record<string, number>;

export const NOTHING_FORGOTTEN: ForgetCounts = {
  facts: 0,
  events: 0,
  entities: 0,
  relationships: 0,
  reviews: 0,
  jobs: 0,
};
