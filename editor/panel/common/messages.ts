import { translatorFor } from '../../canvas/translator';

export const t = translatorFor('agent-memory-panel');

/** Picks `<key>.one` or `<key>.many`. Node-RED 4 and 5 spell plural keys differently. */
export function counted(key: string, count: number): string {
  return t(`${key}.${count === 1 ? 'one' : 'many'}`, { n: count.toLocaleString() });
}
