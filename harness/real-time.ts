// Taken before any test replaces them, so that the harness's own patience does not leap with a test's clock.
import timers from 'node:timers/promises';

export const realSleep = timers.setTimeout;
export const realNow = performance.now.bind(performance);
