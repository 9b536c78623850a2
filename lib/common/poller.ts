const AFTER_ERROR_MS = 2_000;

/** Runs a check again and again: after the wait that it returns, or sooner when woken. Never two at once. */
export class Poller {
  private timer: NodeJS.Timeout | undefined;
  private current: Promise<void> | undefined;
  private woken = false;
  private stopped = false;

  constructor(
    private readonly check: () => Promise<number>,
    private readonly onError: (error: unknown) => void,
  ) {}

  wake(): void {
    if (this.stopped) return;
    if (this.current) {
      this.woken = true;
      return;
    }
    clearTimeout(this.timer);
    this.current = this.run();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.current;
  }

  private async run(): Promise<void> {
    const waitMs = await this.check().catch((error: unknown) => {
      if (!this.stopped) this.onError(error);
      return AFTER_ERROR_MS;
    });
    this.current = undefined;
    if (this.woken) {
      this.woken = false;
      this.wake();
    } else if (!this.stopped) this.timer = setTimeout(() => this.wake(), waitMs).unref();
  }
}
