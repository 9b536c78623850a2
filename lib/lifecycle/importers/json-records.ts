import { Assembler } from 'stream-json/core/assembler.js';
import { isRecord } from '../../common/json';
import { formatCount } from '../../common/limits';
import type { ForeignRecord } from './foreign-record';
import { JsonFile } from './json-file';

/** The lists of records that an object at the top may hold. */
const LISTS: unknown[] = ['entities', 'relations', 'relationships', 'results', 'memories', 'conversations'];
/** Only this package's export has one of these at its top, before any such list. */
const OWN_KEYS: unknown[] = ['format', 'facts', 'events', 'graph'];

export async function isOwnExport(file: string): Promise<boolean> {
  let depth = 0;
  for await (const tokens of new JsonFile(file, true).tokens()) {
    for (const token of tokens) {
      if (token.name === 'startObject' || (token.name === 'startArray' && depth > 0)) depth += 1;
      else if (token.name === 'endObject' || token.name === 'endArray') depth -= 1;
      if (depth === 0) return false;
      if (depth === 1 && token.name === 'keyValue' && [...OWN_KEYS, ...LISTS].includes(token.value))
        return OWN_KEYS.includes(token.value);
    }
  }
  return false;
}

/**
 * The items of a list, of the lists in an object, or the lines of JSON Lines. Each is dropped once it is handed out.
 * `onRest` gets what else an object with lists holds.
 */
export async function* jsonRecords(file: string, onRest: (rest: object) => void): AsyncGenerator<ForeignRecord> {
  const json = new JsonFile(file, true);
  const assembler = new Assembler<unknown>();
  const counts = new Map<string | undefined, number>();
  let firstLine = 1;
  for await (const tokens of json.tokens()) {
    for (const token of tokens) {
      if (assembler.depth === 0) firstLine = json.line;
      const { current, depth, done } = assembler.consume(token);
      if (depth > 2) continue;
      const list = depth === 2 ? String(assembler.path[0]) : undefined;
      if (!done && Array.isArray(current) && current.length > 0 && (depth === 1 || LISTS.includes(list))) {
        const index = counts.get(list) ?? 0;
        counts.set(list, index + 1);
        json.lastPlace = `${list ?? ''}[${index}]`;
        yield { place: json.lastPlace, list, value: current.pop() };
      } else if (done && depth === 0 && !Array.isArray(current) && token.name !== 'keyValue') {
        const hasLists = isRecord(current) && LISTS.some((name) => Array.isArray(current[String(name)]));
        if (hasLists) onRest(current);
        else yield { place: `line ${formatCount(firstLine)}`, value: current };
      }
    }
  }
}
