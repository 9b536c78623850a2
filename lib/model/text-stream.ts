import { ReasoningFilter } from './reasoning-filter';

const WINDOW_MS = 50;
/** A thousand a second, which is more than any model writes. */
const PIECES_PER_WINDOW = 50;

/** Passes a model's text on without its reasoning. Each piece becomes a message, so those of a burst are joined. */
export class TextStream {
  hasShown = false;
  private readonly filter = new ReasoningFilter();
  private held = '';
  private windowEnd = 0;
  private pieces = 0;
  private timer?: NodeJS.Timeout;
  private failure?: { error: unknown };

  constructor(private readonly onText: (piece: string) => void) {}

  push(piece: string): void {
    if (this.failure) throw this.failure.error;
    this.held += this.filter.push(piece);
    if (this.held === '') return;
    const now = performance.now();
    if (now >= this.windowEnd) [this.windowEnd, this.pieces] = [now + WINDOW_MS, 0];
    if (++this.pieces <= PIECES_PER_WINDOW) this.show();
    else this.timer ??= setTimeout(() => this.showLater(), WINDOW_MS);
  }

  end(): void {
    if (this.failure) throw this.failure.error;
    this.held += this.filter.end();
    this.show();
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private show(): void {
    this.stop();
    const text = this.held;
    this.held = '';
    if (text === '') return;
    this.hasShown = true;
    this.onText(text);
  }

  /** An error thrown in a timer would end the process, so it waits for the next piece. */
  private showLater(): void {
    try {
      this.show();
    } catch (error) {
      this.failure = { error };
    }
  }
}
