interface Tags {
  open: string;
  close: string;
}

const THINK: Tags = { open: '<think>', close: '</think>' };

/** Only `<think>` counts anywhere. The others are reasoning before the first word, and an answer's own text after it. */
const ALL_TAGS: Tags[] = [
  THINK,
  ...['thinking', 'thought', 'seed:think'].map((name) => ({ open: `<${name}>`, close: `</${name}>` })),
  { open: '[THINK]', close: '[/THINK]' },
  { open: '◁think▷', close: '◁/think▷' },
];

/** A tag after these is one that the answer speaks of. */
const IN_PROSE = /(\S |[`'"])$/;

/** How many characters at the end of `text` could be the start of `tag`. */
function partialTagLength(text: string, tag: string): number {
  const start = text.lastIndexOf(tag[0]!);
  return start >= 0 && tag.startsWith(text.slice(start)) ? text.length - start : 0;
}

/** Takes a model's text piece by piece and passes on what lies outside its reasoning tags, from its first word. */
export class ReasoningFilter {
  private held = '';
  private inside?: Tags;
  private started = false;
  private lastShown = '';

  push(piece: string): string {
    let rest = this.held + piece;
    let visible = '';
    for (;;) {
      if (!this.started && !this.inside) {
        const start = (rest = rest.trimStart());
        this.inside = ALL_TAGS.find(({ open }) => start.startsWith(open));
        if (this.inside) rest = rest.slice(this.inside.open.length);
        else if (ALL_TAGS.some(({ open }) => open.startsWith(start))) break;
        else this.started = true;
      }
      const tag = this.inside?.close ?? THINK.open;
      const at = rest.indexOf(tag);
      const end = at >= 0 ? at : rest.length - partialTagLength(rest, tag);
      if (!this.inside) visible += rest.slice(0, end);
      rest = rest.slice(at >= 0 ? at + tag.length : end);
      if (at < 0) break;
      if (this.inside) this.inside = undefined;
      else if (IN_PROSE.test(this.lastShown + visible.slice(-2))) visible += tag;
      else this.inside = THINK;
    }
    this.held = rest;
    this.lastShown = (this.lastShown + visible).slice(-2);
    return visible;
  }

  end(): string {
    return this.inside ? '' : this.held;
  }
}

/** Some chat templates put the opening tag in the prompt, so that only the closing one is in the answer. */
function startsInside(text: string, { open, close }: Tags): boolean {
  const at = text.indexOf(close);
  if (at < 0) return false;
  const before = text.slice(0, at);
  const isNamed = IN_PROSE.test(before.slice(-2)) && text[at + close.length] !== '\n';
  return !before.includes(open) && !isNamed;
}

export function withoutReasoning(text: string): string {
  const unopened = ALL_TAGS.find((tags) => startsInside(text, tags));
  const filter = new ReasoningFilter();
  return filter.push((unopened?.open ?? '') + text) + filter.end();
}
