const OPEN = '<think>';
const CLOSE = '</think>';

/** A tag after these is one that the answer speaks of. */
const IN_PROSE = /(\S |[`'"])$/;

/** How many characters at the end of `text` could be the start of `tag`. */
function partialTagLength(text: string, tag: string): number {
  const start = text.lastIndexOf('<');
  return start >= 0 && tag.startsWith(text.slice(start)) ? text.length - start : 0;
}

/** Takes a model's text piece by piece and passes on what lies outside `<think>` tags, from its first word. */
export class ReasoningFilter {
  private held = '';
  private thinking = false;
  private started = false;
  private lastShown = '';

  push(piece: string): string {
    let rest = this.held + piece;
    let visible = '';
    for (;;) {
      const tag = this.thinking ? CLOSE : OPEN;
      const at = rest.indexOf(tag);
      const end = at >= 0 ? at : rest.length - partialTagLength(rest, tag);
      if (!this.thinking) visible += rest.slice(0, end);
      if (at < 0) {
        this.held = rest.slice(end);
        break;
      }
      rest = rest.slice(at + tag.length);
      if (!this.thinking && IN_PROSE.test(this.lastShown + visible.slice(-2))) visible += tag;
      else this.thinking = !this.thinking;
    }
    if (!this.started) visible = visible.trimStart();
    this.started ||= visible !== '';
    this.lastShown = (this.lastShown + visible).slice(-2);
    return visible;
  }

  end(): string {
    return this.thinking ? '' : this.held;
  }
}

export function withoutReasoning(text: string): string {
  // Some chat templates put the opening tag in the prompt, so that only the closing one is in the answer.
  const close = text.indexOf(CLOSE);
  const before = text.slice(0, Math.max(close, 0));
  const isNamed = IN_PROSE.test(before.slice(-2)) && text[close + CLOSE.length] !== '\n';
  const startsInside = close >= 0 && !before.includes(OPEN) && !isNamed;
  const filter = new ReasoningFilter();
  return filter.push(startsInside ? OPEN + text : text) + filter.end();
}
