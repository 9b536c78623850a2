import { Model } from '../../model/model';
import { ModelError } from '../../model/model-error';

const FALLBACK_KINDS: ModelError['kind'][] = ['unreachable', 'timeout', 'overloaded', 'rate-limited', 'quota'];
const REST_MS = { first: 30_000, longest: 300_000 };

interface Rest {
  until: number;
  lengthMs: number;
  cause: string;
}

/** Models that are down. It is shared by their agents, and starts afresh with a deploy of the model. */
const rests = new WeakMap<Model, Rest>();

function isDown(error: unknown): error is ModelError {
  return error instanceof ModelError && FALLBACK_KINDS.includes(error.kind);
}

function rest(model: Model, error: ModelError, before: Rest | undefined): void {
  const lengthMs = before ? Math.min(before.lengthMs * 2, REST_MS.longest) : REST_MS.first;
  const until = performance.now() + Math.max(lengthMs, Math.min(error.retryAfterMs ?? 0, REST_MS.longest));
  rests.set(model, { until, lengthMs, cause: error.message });
}

export interface Attempts<T> {
  /** `isLastResort` is false while another model is left to try. */
  attempt(model: Model, isLastResort: boolean): Promise<T>;
  /** False once text has gone out, which another answer would not continue. */
  mayRepeat(): boolean;
  warn(message: string): void;
}

/** Tries `model`, then `fallback` if that is down. It then rests, and one turn at a time finds out whether it is back. */
export async function withFallback<T>(
  model: Model,
  fallback: Model | null,
  { attempt, mayRepeat, warn }: Attempts<T>,
): Promise<T> {
  if (!fallback || fallback === model) return attempt(model, true);
  const before = rests.get(model);
  const isResting = before !== undefined && performance.now() < before.until;
  if (before && !isResting) before.until = performance.now() + REST_MS.longest;
  const order = isResting ? [fallback, model] : [model, fallback];
  const failures: ModelError[] = [];
  for (const candidate of order) {
    try {
      const result = await attempt(candidate, failures.length > 0);
      if (candidate === model) rests.delete(model);
      else warn(`The fallback model "${fallback.name}" answered. ${rests.get(model)?.cause ?? ''}`.trim());
      return result;
    } catch (error) {
      if (candidate === model && isDown(error)) rest(model, error, before);
      // This turn did not find out, so the next one does.
      else if (candidate === model && before && !isResting) before.until = 0;
      const [first] = failures;
      if (first && error instanceof ModelError)
        error.message = `${first.message} The other model failed too. ${error.message}`;
      if (!isDown(error) || first || !mayRepeat()) throw error;
      failures.push(error);
    }
  }
  throw failures[0];
}
