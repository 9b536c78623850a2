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
  private successes = 0;
  private readonly waiting: { arrivedAt: number; admit(): void }[] = [];

  async pass<Result>(arrivedAt: number, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    await this.enter(arrivedAt, signal);
    const successesBefore = this.successes;
    const result = work();
    const counted = result.then(() => (this.successes += 1));
    void waitAtMost(LONGEST_STAY_MS, counted).then(() => {
      this.inside -= 1;
      // A server that answers nobody is down, and all should learn that at once.
      this.admitUpTo(this.successes === successesBefore ? Infinity : PLACES);
    });
    return result;
  }

  private enter(arrivedAt: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = (): void => {
        this.waiting.splice(this.waiting.indexOf(turn), 1);
        reject(signal.reason);
      };
      const admit = (): void => {
        signal.removeEventListener('abort', giveUp);
        resolve();
      };
      const turn = { arrivedAt, admit };
      signal.addEventListener('abort', giveUp);
      this.waiting.splice(this.waiting.findLastIndex((other) => other.arrivedAt <= arrivedAt) + 1, 0, turn);
      this.admitUpTo(PLACES);
    });
  }

  private admitUpTo(places: number): void {
    for (const turn of this.waiting.splice(0, places - this.inside)) {
      this.inside += 1;
      turn.admit();
    }
  }
}
