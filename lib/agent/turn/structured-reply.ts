import { messageOf } from '../../common/agent-error';
import { type Json, toJson } from '../../common/json';
import { jsonCandidatesIn } from '../../common/json-in-text';
import type { ModelCall } from '../../model/model-types';
import type { UserSchema } from '../tools/user-schema';

export function schemaInstruction({ schema }: Pick<UserSchema, 'schema'>): string {
  return `Give your final answer as JSON only, with no other text. It must match this JSON Schema: ${JSON.stringify(schema)}`;
}

/** Providers enforce only schemas of an object; any other is asked for in the prompt alone. */
export function formatOf({ schema }: Pick<UserSchema, 'schema'>): ModelCall['format'] {
  return schema.type === 'object' ? { name: 'reply', schema } : undefined;
}

export function parseReply(text: string, schema: UserSchema): { value: Json } | { problem: string } {
  let syntaxProblem = 'it is empty';
  for (const candidate of jsonCandidatesIn(text)) {
    let value: Json;
    try {
      value = toJson('The answer', JSON.parse(candidate));
    } catch (error) {
      syntaxProblem = `it is not JSON (${messageOf(error)})`;
      continue;
    }
    const problem = schema.problemWith(value, 'answer');
    return problem ? { problem } : { value };
  }
  return { problem: syntaxProblem };
}

export function correctionRequest(problem: string): string {
  return `That answer cannot be used: ${problem}. Answer again with only the corrected JSON.`;
}
