import type { Model } from '../model';
import { ModelError } from '../model-error';

export function badAnswer({ name }: Model, problem: string, expected: string): ModelError {
  const message = `The model "${name}" answered with ${problem}. Check that it is ${expected}, and that its server serves it as one.`;
  return new ModelError('bad-answer', message, { brief: 'bad answer' });
}
