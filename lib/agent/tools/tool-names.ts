const MAX_LENGTH = 64;

const LOST_IN_NAME = /(?![a-z0-9])[\p{L}\p{N}\p{Extended_Pictographic}]/u;

function withoutAccents(label: string): string {
  return label
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '');
}

/** Short and the same on every deploy, whatever other tools there are. It runs in the editor too. */
function fingerprintOf(label: string): string {
  let hash = 0;
  for (const letter of label) hash = (hash * 31 + (letter.codePointAt(0) ?? 0)) % 36 ** 5;
  return hash.toString(36);
}

/**
 * A name as people type it, as every provider accepts it: "Turn on lamp" becomes "turn_on_lamp".
 * Letters that a name cannot hold are replaced by a fingerprint.
 */
export function toolNameOf(label: string): string {
  if (/^[A-Za-z_][\w-]{0,63}$/.test(label)) return label;
  const plain = withoutAccents(label);
  const words = plain.replace(/[^a-z0-9-]+/g, '_').replace(/^[_-]+|[_-]+$/g, '');
  const start = /^[a-z]/.test(words) ? words : ['tool', words].filter(Boolean).join('_');
  const end = LOST_IN_NAME.test(plain) ? `_${fingerprintOf(label)}` : '';
  return start.slice(0, MAX_LENGTH - end.length) + end;
}

/** The description, after the label where the tool's name cannot say that. */
export function describedAs(label: string, description: string): string {
  return description && LOST_IN_NAME.test(withoutAccents(label)) ? `${label}: ${description}` : description;
}

/** `toolNameOf(label)`, with a number added if that name is taken. */
export function distinctToolName(label: string, taken: { has(name: string): boolean }): string {
  const base = toolNameOf(label);
  let name = base;
  for (let number = 2; taken.has(name); number += 1) {
    name = `${base.slice(0, MAX_LENGTH - `_${number}`.length)}_${number}`;
  }
  return name;
}
