// PostgreSQL refuses NUL, and UTF-8 turns every lone surrogate into the same character, which would merge two ids.
// Both are stored as U+FFFF and four hex digits, on both engines.

const ESCAPE = '\uffff';
const UNSTORABLE = /[\0\uffff\p{Surrogate}]/gu; // oxlint-disable-line no-control-regex
const ESCAPED = /\uffff([0-9a-f]{4})/g;

export function escapeValue(value: unknown): unknown {
  if (typeof value !== 'string') return Array.isArray(value) ? value.map(escapeValue) : value;
  if (value.isWellFormed() && !value.includes('\0') && !value.includes(ESCAPE)) return value;
  return value.replace(UNSTORABLE, (unit) => ESCAPE + unit.charCodeAt(0).toString(16).padStart(4, '0'));
}

/** JSON spells out NUL and lone surrogates, so one look at it clears a whole list. */
export function escapedJsonOf(list: unknown[]): string {
  const json = JSON.stringify(list);
  return json.includes('\\u') || json.includes(ESCAPE) ? JSON.stringify(escapeValue(list)) : json;
}

export function restoreValue(value: unknown): unknown {
  if (typeof value !== 'string' || !value.includes(ESCAPE)) return value;
  return value.replace(ESCAPED, (_match, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}
