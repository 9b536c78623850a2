export interface PropertyRow {
  key: string;
  text: string;
}

/** A value is JSON where it reads back exactly as typed, so `42` is a number but `007` and `1.50` stay text. */
function valueOf(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value !== 'number' || String(value) === text ? value : text;
  } catch {
    return text;
  }
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function rowsOf(properties: Record<string, unknown>): PropertyRow[] {
  return Object.entries(properties).map(([key, value]) => ({ key, text: textOf(value) }));
}

export type RowProblem = { kind: 'unnamed' | 'repeated'; text: string };

export function problemOf(rows: PropertyRow[]): RowProblem | undefined {
  const unnamed = rows.find(({ key, text }) => !key.trim() && text.trim());
  if (unnamed) return { kind: 'unnamed', text: unnamed.text };
  const keys = rows.map(({ key }) => key.trim()).filter(Boolean);
  const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
  return repeated === undefined ? undefined : { kind: 'repeated', text: repeated };
}

/**
 * The form's changes from `opened`, laid over `latest`: what the agent learnt while the form was open is kept, and a
 * value that was not touched keeps its type.
 */
export function applyRows(
  rows: PropertyRow[],
  opened: Record<string, unknown>,
  latest: Record<string, unknown>,
): Record<string, unknown> {
  const typed = new Map(rows.filter(({ key }) => key.trim()).map(({ key, text }) => [key.trim(), text]));
  const before = new Map(rowsOf(opened).map(({ key, text }) => [key, text]));
  const kept = Object.entries(latest).filter(([key]) => typed.has(key) || !before.has(key));
  const changed = [...typed].filter(([key, text]) => before.get(key) !== text);
  return Object.fromEntries([...kept, ...changed.map(([key, text]) => [key, valueOf(text.trim())])]);
}
