const MAX_LENGTH = 64;

/** A name as people type it, as every provider accepts it: "Turn on lamp" becomes "turn_on_lamp". */
export function toolNameOf(label: string): string {
  if (/^[A-Za-z_][\w-]{0,63}$/.test(label)) return label;
  const words = label
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '')
    .replace(/[^a-z0-9-]+/g, '_')
    .replace(/^[_-]+|[_-]+$/g, '');
  return (/^[a-z]/.test(words) ? words : ['tool', words].filter(Boolean).join('_')).slice(0, MAX_LENGTH);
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
