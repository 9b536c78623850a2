import type { ModelSettings } from './model-types';

const OLLAMA_CONTEXT_TOKENS = 8192;

/** Until the server has counted a prompt. English prose has about four; JSON and other languages have fewer. */
const FIRST_CHARS_PER_TOKEN = 3;
/** The next prompt may be denser than the last. */
const MARGIN = 0.9;
const MAX_REPLY_TOKENS = 4096;
/** In a shorter prompt, the chat template's own tokens outweigh the text. */
const MIN_MEASURED_CHARS = 1000;
const MAX_CHARS_PER_TOKEN = 4.5;
const MIN_GUESSED_CHARS_PER_TOKEN = 1;

export function contextTokensOf({ provider, contextTokens }: ModelSettings): number | undefined {
  return contextTokens ?? (provider === 'ollama' ? OLLAMA_CONTEXT_TOKENS : undefined);
}

/** Turns a context size in tokens into characters, by what the server counts. */
export class PromptGauge {
  private charsPerToken = FIRST_CHARS_PER_TOKEN;
  private readonly promptTokens: number;

  constructor(settings: ModelSettings) {
    const context = contextTokensOf(settings);
    if (context === undefined) {
      this.promptTokens = Infinity;
      return;
    }
    const reply = settings.maxOutputTokens ?? Math.min(context / 4, MAX_REPLY_TOKENS);
    this.promptTokens = context - Math.min(reply, context / 2);
  }

  /** Infinite where the context size is not known. */
  get chars(): number {
    return Math.floor(this.promptTokens * this.charsPerToken);
  }

  measure(sentChars: number, tokens: number): void {
    if (sentChars < MIN_MEASURED_CHARS || tokens <= 0) return;
    this.charsPerToken = Math.min(sentChars / tokens, MAX_CHARS_PER_TOKEN) * MARGIN;
  }

  /** A refused prompt gets no count, but one that should have fitted is denser than was thought. */
  overflowed(sentChars: number): void {
    if (sentChars > this.chars || this.charsPerToken <= MIN_GUESSED_CHARS_PER_TOKEN) return;
    this.charsPerToken = Math.max(this.charsPerToken * 0.7, MIN_GUESSED_CHARS_PER_TOKEN);
  }
}
