export const MASK = '[redacted]';

/** Every quantifier is bounded, or ends at the next header or with the pattern, so a hostile message cannot make the scan quadratic. */
const SECRET_FORMATS: Record<string, RegExp> = {
  'a private key':
    /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]*(?:-(?!----)[^-]*)*-----END [A-Z0-9 ]{0,50}-----|(?:(?:\s|\\[nr]){0,20}[A-Za-z0-9+/=]{20,})+)/,
  'an API key':
    /sk-(?:proj-|ant-|or-|svcacct-|admin-)[\w-]{20,}|sk-[A-Za-z0-9]{20,}[\w-]*|gsk_[A-Za-z0-9]{40,}|xai-[A-Za-z0-9]{40,}/,
  'an AWS access key': /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])/,
  'a Google API key': /AIza[\w-]{35,}/,
  'a GitHub or GitLab token': /gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{22,}|glpat-[\w-]{20,}/,
  'a Slack token': /xox[abeprs]-[A-Za-z0-9-]{10,}/,
  'a Stripe key': /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/,
  'a Hugging Face or npm token': /(?:hf|npm)_[A-Za-z0-9]{34,}/,
  'a Telegram bot token': /(?:bot)?\d{8,10}:AA[\w-]{33,}/,
  'a JSON Web Token': /(?<![_-])eyJ[\w-]{8,4000}\.eyJ[\w-]{8,8000}\.[\w-]{8,}/,
  'a password in a URL': /(?<=:\/\/[^\s:/@"]{0,100}:)(?!\[redacted\])[^\s/@"]{1,200}(?=@)/,
};

// A secret starts a word, or follows an escaped line break in text that is itself JSON.
const START = String.raw`(?<!(?<!\\)[A-Za-z0-9])`;
const FORMATS = Object.entries(SECRET_FORMATS).map(([name, { source }]) => ({
  name,
  pattern: new RegExp(`${START}(?:${source})`),
}));
const ANY_FORMAT = new RegExp(FORMATS.map(({ pattern }) => pattern.source).join('|'), 'g');

const CREDENTIAL_NAME =
  /(?:^|_)(?:pass(?:word|wd|phrase|code)s?|(?:api|access|secret|private)_?keys?|(?:api|access|auth|bearer|bot|refresh)_?token|(?:api|app|client)_?secret|credentials?)(?:_\d+)?$|^(?:secret|token|pwd)$/;

export function maskSecrets(text: string): string {
  return text.replace(ANY_FORMAT, MASK);
}

/** Masks every string in a JSON value, except the provider's own fields: a changed signature would be refused. */
export function maskDeep<T>(value: T): T {
  if (typeof value === 'string') return maskSecrets(value) as T;
  if (Array.isArray(value)) return value.map(maskDeep) as T;
  if (typeof value !== 'object' || value === null) return value;
  const isModelPart = 'type' in value && ['text', 'reasoning', 'tool-call'].includes(value.type as string);
  const entries = Object.entries(value).map(([key, child]) => [
    maskSecrets(key),
    isModelPart && key === 'providerOptions' ? child : maskDeep(child),
  ]);
  return Object.fromEntries(entries) as T;
}

/** Whether a fact key or property name plainly names a credential, as `password` or `openaiApiKey` do. */
export function namesCredential(name: string): boolean {
  const words = name.replace(/([a-z0-9])([A-Z])/g, '$1_$2').toLowerCase();
  return CREDENTIAL_NAME.test(words.trim().replace(/[^a-z0-9]+/g, '_'));
}

function formatIn(text: string): string | undefined {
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
