import { realNow, realSleep } from './real-time';

/** Repeats an assertion until it holds, and throws its last failure when time is up. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = 20_000): Promise<T> {
  const deadline = realNow() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (realNow() > deadline) throw error;
      await realSleep(25);
    }
  }
}
