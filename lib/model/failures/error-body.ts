import { isRecord } from '../../common/json';

/** What a server said about a failure. */
export interface Complaint {
  words: string;
  /** Its `code`, `type` and `status` fields, in lower case. */
  codes: string[];
  /** Whether it has the shape of an API's error, and is not a web server's page. */
  isJson: boolean;
}

const MAX_DEPTH = 5;
const WORD_FIELDS = ['error', 'message', 'detail', 'msg', 'errors', 'title'];

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function wordsIn(value: unknown, codes: string[], depth = 0): string {
  if (typeof value === 'string') return value;
  if (depth > MAX_DEPTH) return '';
  if (Array.isArray(value)) {
    return value
      .slice(0, 5)
      .map((item) => wordsIn(item, codes, depth + 1))
      .join('; ');
  }
  if (!isRecord(value)) return '';
  for (const code of [value.code, value.type, value.status]) {
    if (typeof code === 'string' || typeof code === 'number') codes.push(String(code).toLowerCase());
  }
  const words = WORD_FIELDS.map((field) => wordsIn(value[field], codes, depth + 1)).filter(Boolean);
  // A validation error names its field apart, and OpenRouter passes on the provider's own body as text.
  if (Array.isArray(value.loc)) words.push(value.loc.join('.'));
  const raw = isRecord(value.metadata) ? value.metadata.raw : undefined;
  if (typeof raw === 'string') words.push(wordsIn(parsed(raw) ?? raw, codes, depth + 1));
  return words.filter(Boolean).join(': ');
}

/** Reads an error in any of the shapes that servers give it, as text or already parsed. */
export function readComplaint(body: unknown): Complaint {
  const value = typeof body === 'string' ? parsed(body) : body;
  if (typeof value !== 'object' || value === null) {
    const text = String(body).slice(0, 4000);
    const title = /<title>([^<]*)/i.exec(text)?.[1];
    return { words: title ?? text.replace(/<[^<>]*>/g, ' '), codes: [], isJson: false };
  }
  const codes: string[] = [];
  const words = wordsIn(value, codes) || JSON.stringify(value);
  return { words: words.slice(0, 4000), codes, isJson: true };
}
