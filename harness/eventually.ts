import { realNow, realSleep } from './real-time';

/** Repeats an assertion until it holds, and throws its last failure when time is up. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = 45_000): Promise<T> {
  const started = realNow();
  for (;;) {
    try {
      return await check();
    } catch (error) {
      const waitedMs = realNow() - started;
      if (waitedMs > timeoutMs) throw error;
      // Asking less and less often leaves the processor to the work that is waited for.
      await realSleep(Math.min(10 + waitedMs / 10, 250));
    }
  }
}
