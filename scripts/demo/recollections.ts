import { stem } from 'porter2';
import { eng, removeStopwords } from 'stopword';

/** The lines between `<tag>` and `</tag>` in a prompt. */
export function blockLines(prompt: string, tag: string): string[] {
  return new RegExp(`^<${tag}>\\n([^]*?)\\n</${tag}>$`, 'm').exec(prompt)?.[1]?.split('\n') ?? [];
}

function entriesOf(system: string, tag: string): string[] {
  return blockLines(system, tag)
    .filter((line) => line.startsWith('- '))
    .map((line) => line.slice(2));
}

const STOPWORDS = [...eng.filter((word) => word !== 'like'), 'does', 'tell', 's'];

function keywordsOf(text: string): string[] {
  return removeStopwords(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [], STOPWORDS).map(stem);
}

/** What the system message holds that bears on the question, as short phrases. */
export function recollections(system: string, question: string): string[] {
  const asked = question.replace(/^[^:?]{1,40}: /, '');
  const [, speaker] = /The one speaking now is "(.*)"/.exec(system) ?? [];
  const facts = entriesOf(system, 'facts').map((fact) => `your ${fact.replace(/ \(\w+\):/, ' is')}`);
  const graph = entriesOf(system, 'graph');
  const isAboutSpeaker = /\b(I|me|my)\b/i.test(asked);
  const candidates = isAboutSpeaker
    ? [...facts, ...graph.filter((line) => speaker && line.startsWith(`${speaker} `))]
    : graph;
  const keywords = keywordsOf(asked.replace(/\b(know|remember)\b(?= about|\?|$)/i, ''));
  const hits = candidates.map((line) => keywords.filter((word) => keywordsOf(line).includes(word)).length);
  const needed = keywords.length === 0 ? 0 : Math.max(1, ...hits);
  return candidates.filter((_line, index) => hits[index] === needed).map((line) => line.replaceAll('_', ' '));
}
