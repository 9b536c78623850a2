// Shared by the runtime and the editor, so it imports nothing of either.

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;
const VARIABLE = /^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(.*)$/;

const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** A list, saved as one or as its JSON, or else what `split` makes of the text. Undefined if it is malformed. */
function listOf(saved: unknown, split: (text: string) => string[] | undefined): string[] | undefined {
  const text = typeof saved === 'object' && saved ? JSON.stringify(saved) : String(saved ?? '').trim();
  if (!/^[[{]/.test(text)) return split(text);
  const list = parsed(text);
  return Array.isArray(list) && list.every(isScalar) ? list.map(String) : undefined;
}

/** Words, with quotes around those that hold a space. No shell reads them, so nothing else has a meaning. */
export function parseArguments(saved: unknown): string[] | undefined {
  return listOf(saved, (text) =>
    text.replace(WORD, '').trim() === ''
      ? (text.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2'))
      : undefined,
  );
}

export function parseToolNames(saved: unknown): string[] | undefined {
  const names = listOf(saved, (text) => text.split(/[,;\n]/));
  return names && [...new Set(names.flatMap((name) => name.trim() || []))];
}

/** A JSON object, or a `NAME=value` on each line. Undefined if it is malformed. */
export function parseEnvironment(text: string): Record<string, string> | undefined {
  if (text.trim().startsWith('{')) {
    const object = parsed(text.trim());
    if (!object || !Object.values(object).every(isScalar)) return undefined;
    return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, String(value)]));
  }
  const lines = text.split('\n').map((line) => line.trim());
  const matches = lines.filter((line) => line && !line.startsWith('#')).map((line) => VARIABLE.exec(line));
  if (!matches.every((match) => match !== null)) return undefined;
  return Object.fromEntries(matches.map(([, name = '', value = '']) => [name, value.replace(/^(["'])(.*)\1$/, '$2')]));
}

/** Undefined for anything but an http or https URL with no user in it. */
export function parseUrl(text: string): URL | undefined {
  try {
    const url = new URL(text);
    return /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
  } catch {
    return undefined;
  }
}

/** One host may serve several parties under different paths, so the path counts too. */
export function isSameAddress(one: string, other: string): boolean {
  const [first, second] = [one, other].map((text) => {
    const url = parseUrl(text);
    return url ? url.origin + url.pathname.replace(/\/+$/, '') : text.trim();
  });
  return first === second;
}
