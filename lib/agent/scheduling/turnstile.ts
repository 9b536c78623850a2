import { waitAtMost } from '../../common/wait-at-most';

/** A little less than the pool, so that turns which are ending, and jobs, find a connection too. */
const PLACES = 8;
/** Slower work goes on, but keeps nobody else waiting. */
const LONGEST_STAY_MS = 5_000;

/**
 * Lets a few turns at a time read their memory from a database server, the oldest message first. A server that cannot
 * keep up would otherwise slow all turns alike, and the tenth in a group's line would wait ten times as long as others.
 */
export class Turnstile {
  private inside = 0;
  private readonly waiting: { arrivedAt: number; admit(): void }[] = [];

  async pass<Result>(arrivedAt: number, work: () => Promise<Result>): Promise<Result> {
    if (this.inside < PLACES) this.inside += 1;
    else await new Promise<void>((admit) => this.lineUp(arrivedAt, admit));
    const result = Promise.resolve().then(work);
    void waitAtMost(LONGEST_STAY_MS, result).then(() => this.leave());
    return result;
  }

  private lineUp(arrivedAt: number, admit: () => void): void {
    const ahead = this.waiting.findLastIndex((other) => other.arrivedAt <= arrivedAt);
    this.waiting.splice(ahead + 1, 0, { arrivedAt, admit });
  }

  private leave(): void {
    const next = this.waiting.shift();
    if (next) next.admit();
    else this.inside -= 1;
  }
}
