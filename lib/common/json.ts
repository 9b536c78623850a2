import { AgentError, messageOf } from './agent-error';
import { LIMITS } from './limits';

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Serialises a value from outside, refusing what JSON cannot hold. `what` opens the sentence of the error. */
export function stringifyChecked(what: string, value: unknown, spareLevels = 0): string {
  const depths = new WeakMap<object, number>();
  function watchDepth(this: object, _key: string, child: unknown): unknown {
    if (typeof child !== 'object' || child === null) return child;
    const depth = (depths.get(this) ?? 0) + 1;
    if (depth > LIMITS.jsonDepth + spareLevels) {
      throw new AgentError('limit-exceeded', `${what} is nested deeper than the limit of ${LIMITS.jsonDepth} levels.`);
    }
    depths.set(child, depth);
    return child;
  }
  try {
    const text: string | undefined = JSON.stringify(value, watchDepth);
    if (text === undefined) throw new Error(`it is ${typeof value}`);
    return text;
  } catch (error) {
    if (error instanceof AgentError) throw error;
    throw new AgentError('invalid-input', `${what} cannot be written as JSON: ${messageOf(error).split('\n')[0]}.`);
  }
}

/** A plain copy of a value from outside, such as an object made in a Function node's sandbox. */
export function toJson(what: string, value: unknown): Json {
  return JSON.parse(stringifyChecked(what, value)) as Json;
}
