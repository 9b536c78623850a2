import { asData } from '../../common/prompt-block';
import { headOf } from '../../common/text';

const LAST_WORD = /[\w.:@/-]{1,200}$/;
/** Best first: after a paragraph, after a line or a sentence, after a word. */
const BREAKS = [/\n\s*\n/g, /\n|[.!?]\s|[。！？]/g, /\s/g];

/** Characters as they are sent, quoted and escaped. */
export function sentLength(text: string): number {
  return JSON.stringify(asData(text)).length - 2;
}

/** At most `limit` characters, ending between words: half a key would escape masking. */
export function wholeWordsOf(text: string, limit: number): string {
  return text.length <= limit ? text : headOf(text, limit).replace(LAST_WORD, '');
}

function sentHeadOf(text: string, limit: number): string {
  let head = headOf(text, Math.max(limit, 0));
  while (head && sentLength(head) > limit) head = headOf(head, Math.floor(head.length * 0.9));
  return head;
}

/** The start, within `limit` characters as they are sent. */
export function cut(text: string, limit: number): string {
  return sentHeadOf(text, limit) === text ? text : `${sentHeadOf(text, limit - 1).replace(LAST_WORD, '')}…`;
}

/** The start and the end, where a reply has its question. */
export function cutMiddle(text: string, limit: number): string {
  if (sentHeadOf(text, limit) === text) return text;
  const head = cut(text, Math.floor(limit / 3));
  let tail = text.slice(-limit);
  while (tail && sentLength(head + tail) > limit) tail = tail.slice(Math.ceil(tail.length * 0.1));
  return head + tail.replace(/^\p{Surrogate}/u, '');
}

/** The whole text in pieces of at most `limit` characters as they are sent. Empty text is one piece. */
export function piecesOf(text: string, limit: number): string[] {
  const pieces: string[] = [];
  for (let rest = text; ; rest = rest.slice(pieces.at(-1)?.length)) {
    const head = sentHeadOf(rest, limit);
    if (head === rest) return [...pieces, rest];
    const ends = BREAKS.flatMap((pattern) => [...head.matchAll(pattern)].slice(-1));
    const end = ends.map((match) => match.index + match[0].length).find((at) => at > head.length / 2);
    pieces.push(head.slice(0, end));
  }
}

/** As many whole lines from the start as fit. */
export function firstLines(text: string, limit: number): string {
  let used = 0;
  const lines = text.split('\n').filter((line) => (used += sentLength(`${line} `) + 1) <= limit);
  return lines.join('\n');
}
