import { isDeepStrictEqual } from 'node:util';

export interface FactFields {
  kind?: unknown;
  value?: unknown;
}

/**
 * An edit that began at `was`, applied to what is stored now. A field that the edit left alone keeps its newer content.
 * Undefined when both have changed one field.
 */
export function mergeFactEdit(was: FactFields, edit: FactFields, stored: FactFields): FactFields | undefined {
  const merged: FactFields = {};
  for (const field of ['kind', 'value'] as const) {
    const isEdited = !isDeepStrictEqual(edit[field], was[field]);
    const isOverwritten = [was, edit].every((known) => !isDeepStrictEqual(known[field], stored[field]));
    if (isEdited && isOverwritten) return undefined;
    merged[field] = isEdited ? edit[field] : stored[field];
  }
  return merged;
}
