import { toJson } from '../../common/json';
import { LIMITS } from '../../common/limits';
import { validator } from '../../common/validator';
import type { ReviewAnswer } from '../../memory/reviews/reviews';

const checkAnswer = validator<{
  id: string;
  approved: boolean | string;
  input?: unknown;
  reason?: string | null;
  by?: string | number | null;
}>({
  type: 'object',
  required: ['id', 'approved'],
  properties: {
    id: { type: 'string', maxLength: LIMITS.nameChars },
    // A link or a form sends text, and the text "false" must never approve.
    approved: { enum: [true, false, 'true', 'false'] },
    input: { type: ['object', 'null'] },
    reason: { type: ['string', 'null'], maxLength: LIMITS.valueChars },
    by: { type: ['string', 'number', 'null'], maxLength: LIMITS.nameChars },
  },
});

export function parseReviewAnswer(value: unknown, place: string): ReviewAnswer {
  const { id, approved, input, reason, by } = checkAnswer(value, place);
  return {
    id,
    approved: String(approved) === 'true',
    input: input ? toJson(`${place}.input`, input) : undefined,
    reason: reason || undefined,
    by: String(by ?? '') || undefined,
  };
}
