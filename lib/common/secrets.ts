import { SECRET_FORMATS } from './secret-formats';

export const MASK = '[redacted]';

// A secret starts a word, or follows an escaped line break in text that is itself JSON.
const START = String.raw`(?<!(?<!\\)[A-Za-z0-9])`;
// None starts between two letters beyond ASCII. Said first, that spares such a text a try of every format at each letter.
const NOT_AMID_OTHER_SCRIPT = String.raw`(?!(?<=[^\0-\x7f])[^\0-\x7f])`;
const FORMATS = Object.entries(SECRET_FORMATS).map(([name, { source }]) => ({
  name,
  pattern: new RegExp(`${START}(?:${source})`),
}));
const ANY_FORMAT = new RegExp(
  `${NOT_AMID_OTHER_SCRIPT}${START}(?:${Object.values(SECRET_FORMATS)
    .map(({ source }) => source)
    .join('|')})`,
  'g',
);

const CREDENTIAL_NAME =
  /(?:^|_)(?:pass(?:word|wd|phrase|code)s?|(?:api|access|secret|private)_?keys?|(?:api|access|auth|bearer|bot|refresh)_?token|(?:api|app|client)_?secret|credentials?)(?:_\d+)?$|^(?:secret|token|pwd)$/;

const ID_FIELD =
  /^(?:id|graphOf|groups|(?:user|session|agent|speaker|group|node|owner|run|callerRun|tool|call|toolCall)Ids?)$/;
const FREE_FORM_FIELDS = new Set(['input', 'output', 'metadata', 'properties', 'value']);

export function maskSecrets(text: string): string {
  return text.replace(ANY_FORMAT, MASK);
}

function maskValue<T>(value: T, maskField: (holder: object, key: string, child: unknown) => unknown): T {
  if (typeof value === 'string') return maskSecrets(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => maskValue(item, maskField)) as T;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, child]) => [maskSecrets(key), maskField(value, key, child)]);
  return Object.fromEntries(entries) as T;
}

/** Masks every string in JSON that a user, a flow or a model has shaped. */
export function maskJson<T>(value: T): T {
  return maskValue(value, (_holder, _key, child) => maskJson(child));
}

/**
 * Masks one of our own records. Its ids stay, or two users would become one.
 * So do the provider's own fields: a changed signature would be refused.
 */
export function maskDeep<T>(record: T): T {
  return maskValue(record, (holder, key, child) => {
    if (FREE_FORM_FIELDS.has(key)) return maskJson(child);
    // A trace lists a hundred of a graph's ids.
    if (key === 'ids' && 'agentId' in holder) return child;
    const isModelPart = 'type' in holder && ['text', 'reasoning', 'tool-call'].includes(holder.type as string);
    return ID_FIELD.test(key) || (isModelPart && key === 'providerOptions') ? child : maskDeep(child);
  });
}

/** Whether a fact key or property name plainly names a credential, as `password` or `openaiApiKey` do. */
export function namesCredential(name: string): boolean {
  const words = name.replace(/([a-z0-9])([A-Z])/g, '$1_$2').toLowerCase();
  return CREDENTIAL_NAME.test(words.trim().replace(/[^a-z0-9]+/g, '_'));
}

function formatIn(text: string): string | undefined {
  if (text.search(ANY_FORMAT) < 0) return undefined;
  return FORMATS.find(({ pattern }) => pattern.test(text))?.name;
}

/** Why `key = value` is plainly a credential, or undefined when it is an ordinary fact. */
export function findCredential(key: string, value: unknown): string | undefined {
  const format = formatIn(key) ?? (typeof value === 'string' ? formatIn(value) : undefined);
  if (format) return `it holds what looks like ${format}`;
  if (value !== null && value !== '' && typeof value !== 'boolean' && namesCredential(key)) {
    return `"${key}" names a credential`;
  }
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [childKey, child] of Object.entries(value)) {
    const reason = findCredential(childKey, child);
    if (reason) return reason;
  }
  return undefined;
}
