/** Stored text on one line and with no tag in it, so that it can neither close its block nor pose as another entry. */
export function asData(text: string): string {
  const untagged = text.includes('<') ? text.replace(/<(?=\s*[/!?\p{L}\p{Cf}])/gu, '&lt;') : text;
  return untagged.replace(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/g, '\\n');
}

/** A block of the system message. `intro` is our own sentence; stored text in it or in `lines` has passed `asData`. */
export function promptBlock(tag: string, intro: string, lines: readonly string[]): string {
  return [`<${tag}>`, intro, ...lines, `</${tag}>`].join('\n');
}
