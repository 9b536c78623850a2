import { entityType, nameKey, qualifiedName } from '../../graph/model/names';
import { describeItem } from '../../graph/model/parse-items';
import { relationType } from '../../graph/model/relation-types';
import { namesSpeaker } from '../../graph/model/speaker';
import type { DroppedItem, GraphItems, Speaker } from '../../graph/model/types';

/** What the graph's owner wants learnt. An empty list allows any type. */
export interface Vocabulary {
  learnInstruction: string;
  entityTypes: string[];
  relationTypes: string[];
}

export const ANY_VOCABULARY: Vocabulary = { learnInstruction: '', entityTypes: [], relationTypes: [] };

export function vocabularyOf({ learnInstruction, entityTypes, relationTypes }: Vocabulary): Vocabulary {
  return {
    learnInstruction: learnInstruction.trim(),
    entityTypes: entityTypes.map(entityType).filter(Boolean),
    relationTypes: relationTypes.map(relationType).filter(Boolean),
  };
}

/** Not every server enforces the schema. Retractions pass, so that what an older vocabulary stored can still end. */
export function withinVocabulary(
  items: Required<GraphItems>,
  { entityTypes, relationTypes }: Vocabulary,
  speaker: Speaker,
  drop: (dropped: DroppedItem) => void,
): Required<GraphItems> {
  const allows = (types: string[], type: string | undefined): boolean =>
    types.length === 0 || type === undefined || types.includes(type);
  const refused = new Set<string>();
  const isWanted = (name: string): boolean => !refused.has(nameKey(name));

  const entities = items.entities.flatMap((entity) => {
    if (allows(entityTypes, entity.type)) return entity;
    if (namesSpeaker(qualifiedName(entity), speaker)) return { ...entity, type: undefined };
    refused.add(nameKey(qualifiedName(entity)));
    drop({ item: describeItem(entity.name), reason: `Its type, ${entity.type}, is not one of the entity types.` });
    return [];
  });
  const relationships = items.relationships.filter(({ source, type, target }) => {
    const hasType = allows(relationTypes, type);
    if (hasType && isWanted(source) && isWanted(target)) return true;
    const reason = hasType ? 'It names an entity of another type.' : 'Its type is not one of the relation types.';
    drop({ item: describeItem([source, type, target]), reason });
    return false;
  });
  const notes = items.notes.map((note) => ({ ...note, about: note.about.filter(isWanted) }));
  return { ...items, entities, relationships, notes };
}
