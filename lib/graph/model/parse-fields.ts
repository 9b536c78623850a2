import { AgentError } from '../../common/agent-error';
import { type Json, type JsonObject, stringifyChecked } from '../../common/json';
import { checkLength, LIMITS } from '../../common/limits';
import { cleanName, entityType } from './names';
import { isPlaceholder } from './placeholders';
import { relationType } from './relation-types';
import type { When } from './types';
import { parseWhen } from './when';

export type Name = string | number;
export type Properties = JsonObject | { key: Name; value: Json }[];

export const NOTE_CHARS = 1_000;
/** Cleaning may shorten a text, but one this many times its limit is refused before that work. */
const PADDING = 4;

function parseLine(place: string, given: Name, limit: number): string {
  const text = String(given);
  const clean = text.length > limit * PADDING ? text : cleanName(text);
  checkLength(place, clean, limit);
  return clean;
}

export function parseEntityName(place: string, name: Name): string {
  const clean = parseLine(place, name, LIMITS.nameChars);
  if (!clean) throw new AgentError('invalid-input', `${place} is blank. Give a name.`);
  return clean;
}

export function parseOptionalName(place: string, name: Name | null | undefined): string | undefined {
  const clean = parseLine(place, name ?? '', LIMITS.nameChars);
  return clean && !isPlaceholder(clean) ? clean : undefined;
}

export function parseNoteText(place: string, text: string): string {
  const clean = parseLine(place, text, NOTE_CHARS);
  if (!clean) throw new AgentError('invalid-input', `${place} is blank. Give a sentence.`);
  return clean;
}

export function parseEntityType(place: string, text: string | null | undefined): string | undefined {
  if (!text?.trim()) return undefined;
  checkLength(place, text, LIMITS.nameChars);
  const type = entityType(text);
  if (!type) throw new AgentError('invalid-input', `${place} has no letter or digit. Give a type such as device.`);
  return type;
}

export function parseRelationType(place: string, text: string): string {
  checkLength(place, text, LIMITS.nameChars);
  const type = relationType(text);
  if (!type) throw new AgentError('invalid-input', `${place} has no letter or digit. Give a type such as works_at.`);
  return type;
}

export function parseOptionalWhen(place: string, value: unknown): When | undefined {
  return value && !isPlaceholder(value) ? parseWhen(place, value) : undefined;
}

export function parseProperties(place: string, given: Properties | null | undefined): JsonObject {
  const pairs = Array.isArray(given)
    ? given.map(({ key, value }) => [key, value] as const)
    : Object.entries(given ?? {});
  if (pairs.length === 0) return {};
  checkLength(`${place}, as JSON,`, stringifyChecked(place, Object.fromEntries(pairs)), LIMITS.valueChars);
  return Object.fromEntries(pairs.map(([key, value]) => [parseEntityName(`A key in ${place}`, key), value]));
}
