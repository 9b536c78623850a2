import { AgentError } from '../../common/agent-error';
import { type Json, stringifyChecked } from '../../common/json';
import { checkLength, LIMITS } from '../../common/limits';
import { findCredential, maskSecrets } from '../../common/secrets';

export const SUMMARY_KEY = '__summary';
export const USAGE_KEY = '__usage';
/** What a group's member last called themselves. */
export const NAME_KEY = '__name';
/** Stands in its place for a member who gave no name. */
export const MEMBER_KEY = '__member';

/** So many of the longest values take some tens of milliseconds to check. */
export const FACTS_CHECKED_AT_ONCE = 50;

export interface Fact {
  key: string;
  kind: string;
  value: Json;
}

export interface FactInput {
  key: string;
  kind?: string | null;
  value: unknown;
  forGroup?: boolean;
}

export function isHiddenKey(key: string): boolean {
  return key.startsWith('__');
}

/** The fact as it would be stored, or the reason why it cannot be. */
export function checkFact({ key, kind, value }: FactInput, redactSecrets: boolean): Fact {
  if (key.trim() === '') throw new AgentError('invalid-input', 'A fact needs a key that is not blank.');
  checkLength('The fact key', key, LIMITS.nameChars);
  checkLength('The fact kind', kind ?? '', LIMITS.nameChars);
  const what = `The value of the fact "${maskSecrets(key)}"`;
  const json = stringifyChecked(what, value);
  checkLength(`${what}, as JSON,`, json, LIMITS.valueChars);
  const fact = { key, kind: kind?.trim() || 'fact', value: JSON.parse(json) as Json };
  const reason = redactSecrets && (findCredential(key, fact.value) ?? findCredential('kind', fact.kind));
  if (reason) {
    throw new AgentError(
      'secret-refused',
      `The fact "${maskSecrets(key)}" was not stored, because ${reason}. Facts are sent to the model provider; keep secrets in Node-RED credentials.`,
    );
  }
  return fact;
}
