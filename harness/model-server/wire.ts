export type Content = string | { text?: string }[] | null | undefined;

/** A request that a real server would answer with status 400. */
export class BadRequest extends Error {}

export function textOf(content: Content): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');
}

export function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Words with their trailing space, so that the pieces join to the text. */
export function piecesOf(text: string): string[] {
  return text.match(/\S+\s*|\s+/g) ?? [];
}

export function tokensIn(messages: { text: string }[]): number {
  return Math.ceil(messages.reduce((sum, { text }) => sum + text.length, 0) / 4);
}
