import { setImmediate } from 'node:timers/promises';
import { install } from '@sinonjs/fake-timers';
import type { StorageConfig } from '../../lib/storage/engine';
import { realNow } from '../real-time';
import { setPostgresAhead } from './database-clock';
import { isStorageBusy } from './storage-thread';

/** A request to the scripted model and its answer take fewer turns of the event loop than this. */
const QUIET_TURNS = 20;
/** An operation that waits for a lock must not hold time still. */
const LONGEST_SETTLING_MS = 2_000;

async function settle(): Promise<void> {
  const deadline = realNow() + LONGEST_SETTLING_MS;
  for (let quiet = 0; quiet < QUIET_TURNS && realNow() < deadline; quiet = isStorageBusy() ? 0 : quiet + 1)
    await setImmediate();
}

/**
 * The time of this process and of its database: `Date`, `performance.now`, timers and `AbortSignal.timeout`, also inside
 * libraries. It runs as usual until a test moves it on.
 */
export class Clock {
  private readonly realTimeout = AbortSignal.timeout;
  private readonly timers = install({
    now: Date.now(),
    toFake: ['Date', 'performance', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
    shouldAdvanceTime: true,
    advanceTimeDelta: 5,
    shouldClearNativeTimers: true,
  });
  private readonly aheadByUrl = new Map<string, number>();

  constructor(private readonly storage: () => StorageConfig) {
    AbortSignal.timeout = (ms) => {
      const controller = new AbortController();
      setTimeout(() => controller.abort(new DOMException('The operation timed out.', 'TimeoutError')), ms);
      return controller.signal;
    };
  }

  /** At once, as for a machine that slept: each timer that has fallen due fires one time. */
  async leap(ms: number): Promise<void> {
    await settle();
    const storage = this.storage();
    if (storage.engine === 'postgres') {
      const ahead = (this.aheadByUrl.get(storage.url) ?? 0) + ms;
      this.aheadByUrl.set(storage.url, ahead);
      await setPostgresAhead(storage.url, ahead);
    }
    this.timers.jump(ms);
    await settle();
  }

  /** In steps, so that what retries or polls meanwhile does so again and again. */
  async pass(ms: number, stepMs = ms / 50): Promise<void> {
    for (let left = ms; left > 0; left -= stepMs) await this.leap(Math.ceil(Math.min(stepMs, left)));
  }

  /** Moves on until an assertion holds, and throws its last failure after 200 steps. */
  async until<T>(check: () => T | Promise<T>, stepMs = 1_000): Promise<T> {
    for (let step = 0; step < 200; step++) {
      try {
        return await check();
      } catch {
        await this.leap(stepMs);
      }
    }
    return check();
  }

  /** Moves on until `work` has ended, and gives its result. */
  async during<T>(work: Promise<T>, stepMs = 1_000): Promise<T> {
    let ended = false;
    const end = (): boolean => (ended = true);
    work.then(end, end);
    await this.until(() => {
      if (!ended) throw new Error('The work did not end, though the clock moved on.');
    }, stepMs);
    return work;
  }

  restore(): void {
    this.timers.uninstall();
    AbortSignal.timeout = this.realTimeout;
  }
}
