import { translatorFor } from '../canvas/translator';

const translate = translatorFor('agent-memory-panel');

/** People's text is put in here, since the editor's translator would take `__x__` or `$t(x)` in it for its own syntax. */
export function t(key: string, values: Record<string, unknown> = {}): string {
  return translate(key).replace(/\{(\w+)\}/g, (_placeholder, name: string) => String(values[name]));
}

/** Picks `<key>.one` or `<key>.many`. Node-RED 4 and 5 spell plural keys differently. */
export function counted(key: string, count: number): string {
  return t(`count.${key}.${count === 1 ? 'one' : 'many'}`, { n: count.toLocaleString() });
}
