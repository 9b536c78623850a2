import { distinct } from '../../common/collections';
import { snakeCase } from './names';

const SYNONYMS = {
  works_at: 'works_for work_at work_for working_at working_for employed_by employed_at employee_of employer',
  lives_in: 'lives_at live_in living_in resides_in resides_at resident_of',
  located_in: 'located_at situated_in based_in is_in',
  likes: 'like enjoys fond_of',
  dislikes: 'dislike does_not_like doesn_t_like',
  owns: 'own owner_of possesses',
  married_to: 'spouse_of',
  friend_of: 'friends_with friend_with',
  part_of: 'component_of',
  studies_at: 'student_at',
};

const FOLDED = new Map(
  Object.entries(SYNONYMS).flatMap(([type, others]) => [type, ...others.split(' ')].map((other) => [other, type])),
);

export function relationType(text: string): string {
  const type = snakeCase(text);
  return FOLDED.get(type) ?? FOLDED.get(type.replace(/^(is|currently|now)_/, '')) ?? type;
}

export function parseExclusiveRelations(text: string): string[] {
  return distinct(text.split(/[,;\n]/).map(relationType)).filter(Boolean);
}
