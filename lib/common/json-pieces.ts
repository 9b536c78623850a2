import { setImmediate } from 'node:timers/promises';
import { batchesOf } from './batches';
import { isRecord, stringifyChecked } from './json';

const ITEMS_PER_PIECE = 200;
/** Lists lie at most this deep in a graph or an export. */
const DEPTH = 2;

/** An item wraps values that may themselves be nested up to the limit. Its reader checks those. */
const ENVELOPE_LEVELS = 8;

/** A large value as JSON, piece by piece, with other flows running in between. */
export async function* jsonPieces(what: string, value: unknown, depth = DEPTH): AsyncGenerator<string> {
  let separator = '';
  if (Array.isArray(value)) {
    yield '[';
    for (const batch of batchesOf(value, ITEMS_PER_PIECE)) {
      yield separator + batch.map((item) => stringifyChecked(what, item ?? null, ENVELOPE_LEVELS)).join(',');
      separator = ',';
      await setImmediate();
    }
    yield ']';
  } else if (isRecord(value) && depth > 0) {
    yield '{';
    for (const [key, child] of Object.entries(value).filter(([, given]) => given !== undefined)) {
      yield `${separator}${JSON.stringify(key)}:`;
      yield* jsonPieces(what, child, depth - 1);
      separator = ',';
    }
    yield '}';
  } else yield stringifyChecked(what, value);
}
