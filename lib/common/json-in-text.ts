const REASONING = /^[^{]*?(?:<(think|thinking|thought|reasoning)>.*?(?:<\/\1>|$)|\[THINK\].*?(?:\[\/THINK\]|$))/is;

/** Reasoning may hold drafts of the answer. Reasoning that never ends leaves nothing. */
export function afterReasoning(text: string): string {
  return /^\s*(?:"|\[\s*")/.test(text) ? text : text.replace(REASONING, '');
}

/** Where a model may have put its JSON: the whole text, what a fence holds, or all from the first bracket to the last. */
export function jsonCandidatesIn(answer: string): string[] {
  const text = afterReasoning(answer);
  const between = (open: string, close: string): string => text.slice(text.indexOf(open), text.lastIndexOf(close) + 1);
  const fenced = text.split('```')[1]?.replace(/^json/i, '') ?? '';
  return [text, fenced, between('{', '}'), between('[', ']')].filter(Boolean);
}
