// A PDF records the shapes that were drawn. These rules get back the text that was written.

/** Joined forms of Arabic and Hebrew letters, and the radicals that look like whole Chinese characters. */
const SHAPES = /[\u2f00-\u2fdf\ufb1d-\ufdff\ufe70-\ufefc]+/g;
/** Justified type parts characters widely enough to look like words of one character each. */
const STRETCH = /(?<=(?:^| )\p{sc=Han}) (?=\p{sc=Han})|(?<=\p{sc=Han}) (?=\p{sc=Han}(?: |$))/gu;
/** A bracket that turns its back on the word that it touches. */
const MIRRORED = /(?<=^| )[)\]](?=[\p{L}\p{N}])|(?<=[\p{L}\p{N}])[([](?=[ .,:،؛؟]|$)/gu;
const MIRROR: Record<string, string> = { '(': ')', ')': '(', '[': ']', ']': '[' };

/** Arabic's optional vowel signs are drawn apart from their letters, and would split the word. */
export function isLooseVowel(text: string): boolean {
  return /^[\s\u064b-\u0652]+$/.test(text);
}

/** Shapes for which the file names no character. */
export function unnamedGlyphs(text: string): number {
  return text.match(/[\0\ufffd]/g)?.length ?? 0;
}

export function asWritten(drawn: string, isFromRight: boolean): string {
  const text = drawn.replace(SHAPES, (shapes) => shapes.normalize('NFKC')).replace(STRETCH, '');
  return isFromRight ? text.replace(MIRRORED, (bracket) => MIRROR[bracket] ?? bracket) : text;
}
