import { createHash } from 'node:crypto';
import { parseUserId } from '../../common/ids';
import { LIMITS } from '../../common/limits';
import { headOf } from '../../common/text';
import type { RecordReader } from './foreign-record';

/** Its Python library and its platform write `user_id`, and its Node library `userId`. */
const OWNER = ['user_id', 'userId'];
const WRITTEN = ['updated_at', 'updatedAt', 'created_at', 'createdAt'];
const EXPIRES = 'expiration_date';
const DAY = /^\d{4}-\d\d-\d\d/;
const KEY_CHARS = 12;
/** How its graph names the user, once it has put their id in small letters with no spaces. */
const THE_USER = /^user_id:_/;

function firstOf(value: Record<string, unknown>, keys: string[]): unknown {
  return keys.map((key) => value[key]).find((given) => given !== undefined && given !== null);
}

/** A memory becomes a fact. It keeps its day, as it may say "next week". */
const memory: RecordReader = {
  format: 'mem0',
  recognises: (value) => 'memory' in value,
  read(value, place, intake) {
    const text = typeof value.memory === 'string' ? value.memory.trim() : '';
    if (!text) return intake.skip('The memory has no text.', place);
    if (Date.parse(String(value[EXPIRES])) < Date.now()) return intake.skip('The memory has expired.', place);
    const day = DAY.exec(String(firstOf(value, WRITTEN)))?.[0];
    const categories = [value.categories ?? []].flat().join(', ');
    const identity = createHash('sha256').update(String(value.id ?? text));
    const fact = {
      key: `memory_${identity.digest('hex').slice(0, KEY_CHARS)}`,
      kind: headOf(categories, LIMITS.nameChars) || 'memory',
      value: day ? `${text} (noted ${day})` : text,
    };
    intake.fact(fact, parseUserId('Its user_id', firstOf(value, OWNER)), place);
    intake.ignoreRest('', value, ['id', 'memory', 'categories', EXPIRES, ...OWNER, ...(day ? WRITTEN : [])]);
  },
};

const relation: RecordReader = {
  format: 'mem0',
  recognises: (value) => 'source' in value && 'relationship' in value,
  read({ source, relationship, target, destination, ...rest }, place, intake) {
    const named = (end: unknown): unknown => (typeof end === 'string' && THE_USER.test(end) ? 'user' : end);
    const item = { source: named(source), type: relationship, target: named(target ?? destination) };
    intake.graphItem('relationships', item, place);
    intake.ignoreRest('relations[].', rest, []);
  },
};

export const MEM0_READERS = [memory, relation];
