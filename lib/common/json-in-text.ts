/** Where a model may have put its JSON: the whole text, what a fence holds, or all from the first bracket to the last. */
export function jsonCandidatesIn(text: string): string[] {
  const between = (open: string, close: string): string => text.slice(text.indexOf(open), text.lastIndexOf(close) + 1);
  const fenced = text.split('```')[1]?.replace(/^json/i, '') ?? '';
  return [text, fenced, between('{', '}'), between('[', ']')].filter(Boolean);
}
