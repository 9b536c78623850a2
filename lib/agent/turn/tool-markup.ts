/** How the chat templates of Qwen, Hermes, Mistral, Llama, DeepSeek, Granite and Claude open a tool call. */
const OPENINGS = [
  '<tool_call>',
  '<|tool_call|>',
  '[TOOL_CALLS]',
  '<function=',
  '<|python_tag|>',
  '<｜tool▁call',
  '<function_calls>',
];
/** Some write the call as bare JSON. */
const BARE_OPENING = '{"name":';
const LONGEST_OPENING = Math.max(...OPENINGS.map(({ length }) => length));
const CODE = /```[^]*?```|`[^`\n]*`/g;

/** Whether a reply is really a tool call that the server passed on as text. An example in code quotes is none. */
export function isToolMarkup(text: string, toolNames: Iterable<string>): boolean {
  const bare = /^\s*\{\s*"name"\s*:\s*"([\w-]+)"\s*,\s*"(?:arguments|parameters)"/.exec(text)?.[1];
  if (bare !== undefined) return [...toolNames].includes(bare);
  const prose = text.replace(CODE, '');
  return OPENINGS.some((opening) => prose.includes(opening));
}

/** Passes streamed text on, but holds back all from where a tool call may begin until the reply is known to be none. */
export class MarkupGuard {
  private held = '';
  private isHolding = false;
  private hasPassed = false;

  constructor(private readonly pass: (piece: string) => void) {}

  push(piece: string): void {
    this.held += piece;
    if (this.isHolding) return;
    const openings = this.hasPassed ? OPENINGS : [...OPENINGS, BARE_OPENING];
    const starts = openings.map((opening) => this.held.indexOf(opening)).filter((at) => at >= 0);
    this.isHolding = starts.length > 0;
    let end = this.isHolding ? Math.min(...starts) : Math.max(0, this.held.length - LONGEST_OPENING);
    while (
      end < this.held.length &&
      !this.isHolding &&
      !openings.some((opening) => opening.startsWith(this.held.slice(end)))
    )
      end += 1;
    this.release(end);
  }

  release(end = this.held.length): void {
    if (end === 0) return;
    const piece = this.held.slice(0, end);
    this.held = this.held.slice(end);
    this.hasPassed = true;
    this.pass(piece);
  }
}
