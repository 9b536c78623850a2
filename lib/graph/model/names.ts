import { headOf } from '../../common/text';

export const SPEAKER = 'user';
const MAX_TYPE_CHARS = 200;
/** Anything but ASCII words with one space between, which most names are. */
const NEEDS_FOLDING = /[^ -~]|^ | $| {2}/;

/** A name as it is stored: on one line, with no invisible padding. */
export function cleanName(name: string): string {
  return name
    .replace(/[\u00ad\u200b\u2060\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize('NFC');
}

/** Two names with one key are one entity. Accents and punctuation count, so "C" is not "C++". */
export function nameKey(name: string): string {
  if (!NEEDS_FOLDING.test(name)) return name.toLowerCase();
  return cleanName(name.normalize('NFKC'))
    .toLowerCase()
    .replaceAll('i\u0307', 'i')
    .replaceAll('ı', 'i')
    .replaceAll('ß', 'ss')
    .replaceAll('ς', 'σ')
    .replaceAll('’', "'");
}

/** Lower snake case, for the types of entities and relationships. Empty when the text has no letter or digit. */
export function snakeCase(text: string): string {
  const spaced = text.normalize('NFKC').replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  const words = spaced.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return headOf(words.join('_'), MAX_TYPE_CHARS).replace(/_$/, '');
}

/** An entity's type keeps "IoT" and "pH" whole: it is split only between words, as in "SmartDevice". */
export function entityType(text: string): string {
  return snakeCase(text.replace(/(\p{Ll}{2})(?=\p{Lu}\p{Ll})/gu, '$1 ').toLowerCase());
}

/** What a namesake is called: "Kim (neighbour)". */
export function qualifiedName({ name, qualifier }: { name: string; qualifier?: string | null }): string {
  return qualifier ? `${name} (${qualifier})` : name;
}

/** The name without the qualifier, if it ends with that. */
export function bareName(name: string, qualifier: string | null | undefined): string {
  const ending = ` (${qualifier})`;
  return qualifier && nameKey(name.slice(-ending.length)) === nameKey(ending) ? name.slice(0, -ending.length) : name;
}

/** The parts of a group member's label, "Ann #3fa2c1". */
export function untagged(label: string): { name: string; tag: string } | undefined {
  const [, name, tag] = /^(.+) #([0-9a-f]{6})$/.exec(label) ?? [];
  return name && tag ? { name, tag } : undefined;
}
