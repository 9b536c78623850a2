const GIVE_WAY = new Error('A turn needs the model.');

interface Ticket {
  background: boolean;
  controller: AbortController;
  admit(): void;
}

/**
 * Limits the calls in flight to one model. Turns go first, and a waiting turn stops a background call, which starts
 * again when there is room: with one slot, a slow extraction would otherwise hold up every reply.
 */
export class ModelGate {
  private readonly running = new Set<Ticket>();
  private readonly waiting = new Set<Ticket>();

  /** 0 is unlimited. */
  constructor(private readonly slots: number) {}

  /** `work` stops when its controller is aborted, and may abort it itself. */
  async run<T>(
    background: boolean,
    signal: AbortSignal,
    work: (controller: AbortController) => Promise<T>,
  ): Promise<T> {
    for (;;) {
      signal.throwIfAborted();
      const controller = new AbortController();
      const ticket: Ticket = { background, controller, admit: () => {} };
      const abort = (): void => {
        controller.abort(signal.reason);
        ticket.admit();
      };
      signal.addEventListener('abort', abort);
      try {
        await new Promise<void>((resolve) => {
          ticket.admit = resolve;
          this.waiting.add(ticket);
          this.schedule();
        });
        controller.signal.throwIfAborted();
        return await work(controller);
      } catch (error) {
        if (controller.signal.reason !== GIVE_WAY) throw error;
      } finally {
        signal.removeEventListener('abort', abort);
        this.waiting.delete(ticket);
        this.running.delete(ticket);
        this.schedule();
      }
    }
  }

  private schedule(): void {
    const waiting = [...this.waiting];
    const turns = waiting.filter((ticket) => !ticket.background);
    for (const ticket of [...turns, ...waiting.filter((other) => other.background)]) {
      if (this.slots > 0 && this.running.size >= this.slots) break;
      this.waiting.delete(ticket);
      this.running.add(ticket);
      ticket.admit();
    }
    const blockedTurns = turns.filter((ticket) => this.waiting.has(ticket)).length;
    if (blockedTurns === 0) return;
    const jobs = [...this.running].filter((ticket) => ticket.background);
    for (const job of jobs.slice(-blockedTurns)) job.controller.abort(GIVE_WAY);
  }
}
