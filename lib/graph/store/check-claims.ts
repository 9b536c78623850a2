import { AgentError } from '../../common/agent-error';
import { stringifyChecked } from '../../common/json';
import { checkLength, LIMITS } from '../../common/limits';
import { validator } from '../../common/validator';
import { NAME, object, orNull, TIME } from '../../storage/record-schema';
import type { SaidNote } from '../model/notes';
import { NOTE_CHARS } from '../model/parse-fields';
import { type Claim, PROPERTY_ASPECTS } from '../model/records';
import { NOTE_KINDS } from '../model/types';
import type { Stated } from '../model/validity';
import { parseWhen } from '../model/when';

type Given = Omit<Claim, 'subjectId'>;
export type SubjectKind = 'entity' | 'relationship' | 'note';

/** The first of each is what a record cannot be without. */
export const ASPECTS_OF: Record<SubjectKind, Claim['aspect'][]> = {
  entity: ['existence', 'type', 'alias', 'name', 'qualifier', ...PROPERTY_ASPECTS],
  relationship: ['existence', 'ending', ...PROPERTY_ASPECTS],
  note: ['note', 'withdrawal'],
};

const checkName = validator<string>(NAME);
const checkEarlier = validator({ type: 'array', items: object({ value: {}, time: TIME }) });
const checkStated = validator<Stated | boolean | null>({
  type: ['object', 'boolean', 'null'],
  properties: { from: NAME, to: NAME, since: TIME, keeps: { type: 'array', items: NAME } },
});
const checkNote = validator<SaidNote>(
  object({
    kind: { enum: NOTE_KINDS },
    text: { ...NAME, maxLength: NOTE_CHARS + LIMITS.nameChars + 2 },
    time: orNull(NAME),
    about: { type: 'array', items: NAME },
    speakerId: orNull(NAME),
  }),
);

function datesIn(kind: SubjectKind, { aspect, name, value }: Given, place: string): (string | null | undefined)[] {
  if (aspect === 'name' || aspect === 'qualifier') checkName(value, place);
  if (aspect === 'earlier') checkEarlier(value, place);
  if (aspect === 'note') return [checkNote(value, place).time];
  if (aspect === 'ending') return [name];
  const stated = aspect === 'existence' && kind === 'relationship' && checkStated(value, place);
  return stated && stated !== true ? [stated.from, stated.to] : [];
}

/** Refuses the claims of an import that the rules could not fold. */
export function checkClaims(kind: SubjectKind, claims: Given[], place: string): void {
  const [needed] = ASPECTS_OF[kind];
  if (!claims.some(({ aspect }) => aspect === needed)) {
    throw new AgentError('invalid-input', `${place}.claims has no "${needed}".`);
  }
  for (const [index, claim] of claims.entries()) {
    checkLength(`A value in ${place}.claims`, stringifyChecked(place, claim.value), LIMITS.valueChars);
    const own = `${place}.claims[${index}]`;
    for (const date of datesIn(kind, claim, `${own}.value`)) {
      if (!date || parseWhen(`A date in ${own}`, date) === date) continue;
      throw new AgentError('invalid-input', `A date in ${own} is not as an export writes it. Give 2025-03-04.`);
    }
  }
}
