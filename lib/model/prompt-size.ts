import type { ProviderCall } from './providers/provider-types';

/** No server has a smaller context, so a shorter prompt was not cut. */
const MIN_CUT_CHARS = 4000;
/** English prose has about four. */
const USUAL_CHARS_PER_TOKEN = 4.5;
/** Whatever the tokenizer, each of these takes a token or more. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,4}|[\p{L}\p{M}\p{N}]{1,16}/gu;
const CONTEXT_SIZES = new Set([2048, 4096, 8192, 16_384, 32_768]);

export interface PromptSize {
  /** With the tools' schemas. */
  chars: number;
  /** What every server counts. Some drop tools and reasoning on purpose. */
  texts: string[];
  hasFiles: boolean;
}

export function sizeOf({ prompt, tools }: Pick<ProviderCall, 'prompt' | 'tools'>): PromptSize {
  const size: PromptSize = { chars: tools.length > 0 ? JSON.stringify(tools).length : 0, texts: [], hasFiles: false };
  for (const { content } of prompt) {
    if (typeof content === 'string') {
      size.texts.push(content);
      continue;
    }
    for (const part of content) {
      if (part.type === 'text') size.texts.push(part.text);
      else if (part.type === 'tool-result' && part.output.type === 'text') size.texts.push(part.output.value);
      else if (part.type === 'tool-call') size.chars += JSON.stringify(part.input ?? {}).length;
      else if (part.type === 'file') size.hasFiles = true;
    }
  }
  for (const text of size.texts) size.chars += text.length;
  return size;
}

function hasMoreWordsThan(texts: string[], limit: number): boolean {
  let words = 0;
  for (const text of texts) {
    WORD.lastIndex = 0;
    while (WORD.test(text)) if (++words > limit) return true;
  }
  return false;
}

/** Whether the server counted fewer tokens than the prompt must have. A small cut does not show. */
export function wasCut({ texts }: PromptSize, tokens: number): boolean {
  const chars = texts.reduce((sum, text) => sum + text.length, 0);
  if (tokens <= 0 || chars < MIN_CUT_CHARS) return false;
  // One long message is cut to exactly the context size.
  if (CONTEXT_SIZES.has(tokens) && chars > tokens * 4) return true;
  return chars > tokens * USUAL_CHARS_PER_TOKEN && hasMoreWordsThan(texts, tokens * 1.1);
}
