import { distinct, groupBy } from '../../common/collections';
import { nameKey, qualifiedName } from './names';
import type { GraphItems, RelationshipItem } from './types';

/** Where the items list one entity of a name and give it a qualifier, the bare name means that one in all of them. */
export function qualifyNames(items: Required<GraphItems>): Required<GraphItems> {
  if (!items.entities.some(({ qualifier }) => qualifier)) return items;
  const listed = groupBy(items.entities, ({ name }) => nameKey(name));
  function qualify(name: string): string {
    const [only, ...others] = distinct((listed.get(nameKey(name)) ?? []).map(qualifiedName));
    return only !== undefined && others.length === 0 ? only : name;
  }
  const qualifyEnds = (item: RelationshipItem): RelationshipItem => ({
    ...item,
    source: qualify(item.source),
    target: qualify(item.target),
  });
  return {
    ...items,
    relationships: items.relationships.map(qualifyEnds),
    retractions: items.retractions.map(qualifyEnds),
    notes: items.notes.map((note) => ({ ...note, about: note.about.map(qualify) })),
  };
}
