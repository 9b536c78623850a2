import { createHash, timingSafeEqual } from 'node:crypto';
import { AgentError } from '../common/agent-error';
import { parseUserId } from '../common/ids';
import { isRecord } from '../common/json';

const SAFE_KEY_CHARS = 16;

/** With no user, the key is a front end's, which is trusted to name its users. */
export interface KeyHolder {
  userId: string | null;
}

/** No message repeats any part of the credential. */
function invalid(problem: string): AgentError {
  return new AgentError('invalid-config', `The credential "keys" ${problem}. Make the keys in the node's dialog.`);
}

function digestOf(key: string): Buffer {
  return createHash('sha256').update(key).digest();
}

function listIn(credential: unknown): unknown[] {
  let list: unknown = credential || [];
  try {
    if (typeof list === 'string') list = JSON.parse(list);
  } catch {
    throw invalid('is not valid JSON');
  }
  if (Array.isArray(list)) return list;
  throw invalid('must be a list of { key, userId }');
}

function entryOf(entry: unknown, index: number): KeyHolder & { key: string } {
  const place = `has an entry, number ${index + 1},`;
  const { key, userId: given, ...others } = isRecord(entry) ? entry : { key: undefined, userId: undefined };
  if (typeof key !== 'string' || !/^[!-~]+$/.test(key))
    throw invalid(`${place} with no key, or one with spaces or accents`);
  // A misspelt or blank user would otherwise make a key that reaches every user.
  if (Object.keys(others).length > 0) throw invalid(`${place} with more than "key" and "userId"`);
  const userId = parseUserId('The user id of a key', given);
  if (userId === null && given !== undefined && given !== null) throw invalid(`${place} whose userId is blank`);
  return { key, userId };
}

/** An endpoint's keys. It keeps only their digests. */
export class Keys {
  readonly count: number;
  readonly hasWeakKey: boolean;
  readonly #entries: (KeyHolder & { digest: Buffer })[];

  constructor(credential: unknown) {
    const entries = listIn(credential).map(entryOf);
    if (new Set(entries.map(({ key }) => key)).size < entries.length) throw invalid('has one key twice');
    this.count = entries.length;
    this.hasWeakKey = entries.some(({ key }) => key.length < SAFE_KEY_CHARS);
    this.#entries = entries.map(({ key, userId }) => ({ userId, digest: digestOf(key) }));
  }

  /** Digests have one length and all are compared, so the time tells nothing about any key. */
  holderOf(authorization: string | undefined): KeyHolder | null {
    const digest = digestOf(/^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? '');
    const [entry] = this.#entries.filter((it) => timingSafeEqual(it.digest, digest));
    return entry ? { userId: entry.userId } : null;
  }
}
