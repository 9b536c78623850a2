import { isPlaceholder } from '../../graph/model/placeholders';
import { EXAMPLE_WORDS } from './extraction-request';
import type { Reading } from './extraction-turn';
import { SearchableText } from './searchable-text';

const SENTENCE_END = /(?<=[.!?؟]\s|[。！？\n])/u;
const QUESTION = /[?？؟]\s*$/u;
/** Of a sentence that a model put in its own words. */
const LEAST_SHARE = 0.5;

/** Says where in a reading some words come from. */
export class Witness {
  /** What the speaker wrote in this turn. */
  readonly message: SearchableText;
  /** All that may be learnt from. */
  readonly own: SearchableText;
  readonly reply: SearchableText;
  /** What may lend a name, but state nothing. */
  private readonly background: SearchableText;
  private readonly notOwn: SearchableText;
  private readonly statements: SearchableText;

  constructor({ message, toolResults, reply, learnFromReplies, earlier, known, speaker }: Reading) {
    const others = [...toolResults.map(({ text }) => text), learnFromReplies ? reply : ''];
    const before = [...earlier.map(({ text }) => text), known];
    const told = message.split(SENTENCE_END).filter((sentence) => !QUESTION.test(sentence));
    this.message = new SearchableText([message]);
    this.own = new SearchableText([message, ...others]);
    this.reply = new SearchableText([reply]);
    this.background = new SearchableText([message, ...others, ...before, speaker.name ?? '']);
    this.notOwn = new SearchableText([learnFromReplies ? '' : reply, ...before]);
    this.statements = new SearchableText([told.join(''), ...others]);
  }

  /** The evidence is not this turn's own words, and is, or is nearer to, what the assistant or an earlier turn said. */
  isBorrowed(evidence: string): boolean {
    if (this.own.has(evidence)) return false;
    return this.notOwn.has(evidence) || this.notOwn.shareOf(evidence) > this.own.shareOf(evidence);
  }

  isOnlyAsked(evidence: string): boolean {
    return !this.statements.has(evidence) && (QUESTION.test(evidence) || this.statements.shareOf(evidence) === 0);
  }

  /** A proper name or a number must come from somewhere. For a common noun, a model may choose its own word. */
  isInvented(name: string): boolean {
    if (isPlaceholder(name) || /^none$/i.test(name)) return !this.own.has(name);
    if (!/[\p{Lu}\p{N}]/u.test(name) || this.background.has(name)) return false;
    const numbers = name.match(/[\p{L}\p{N}]*\p{N}[\p{L}\p{N}]*/gu) ?? [];
    return this.background.shareOf(name) === 0 || !numbers.every((number) => this.background.has(number));
  }

  isOnlyInReply(value: string): boolean {
    return this.reply.has(value) && this.background.shareOf(value) === 0 && !this.background.has(value);
  }

  copiesExample(item: object): boolean {
    const text = new SearchableText([JSON.stringify({ ...item, evidence: '' })]);
    return EXAMPLE_WORDS.some((word) => text.has(word) && !this.background.has(word));
  }

  /** For a sentence: its evidence, or with none the sentence itself, is mostly made of words from `source`. */
  supports(source: SearchableText, { text, evidence }: { text: string; evidence?: string }): boolean {
    if (evidence && source.has(evidence)) return true;
    return source.shareOf(evidence || text.replace(/\buser\b/gi, '')) > LEAST_SHARE;
  }
}
