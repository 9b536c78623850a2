import { setTimeout } from 'node:timers/promises';
import type { Model } from '../model';
import { ModelError } from '../model-error';
import type { PostOptions } from '../model-types';

const LIMIT_MS = 2_000;
/** While a server is down, one call in this time tries it, and its turn waits only briefly for the outcome. */
const TRIAL = { everyMs: 5_000, waitMs: 200 };

const outages = new WeakMap<Model, { error: unknown; triedAt: number }>();

/** These say nothing of the next call. */
function isAboutTheText(error: unknown): boolean {
  return error instanceof ModelError && ['overflow', 'refused', 'bad-answer'].includes(error.kind);
}

function explain(model: Model, error: unknown): unknown {
  if (!(error instanceof ModelError) || error.kind !== 'timeout') return error;
  const message = `The model "${model.name}" gave no answer within ${LIMIT_MS / 1000} s. Use a smaller model or a faster server.`;
  return new ModelError('timeout', message, error);
}

/** For a call that a turn waits for but can do without. Turns do not each wait for a server that is down. */
export async function quickCall<Result>(
  model: Model,
  call: (options: PostOptions) => Promise<Result>,
): Promise<Result> {
  const outage = outages.get(model);
  if (outage && performance.now() - outage.triedAt < TRIAL.everyMs) throw outage.error;
  if (outage) outage.triedAt = performance.now();
  const answer = call({ timeoutMs: LIMIT_MS }).then(
    (result) => {
      outages.delete(model);
      return result;
    },
    (thrown: unknown) => {
      const error = explain(model, thrown);
      if (isAboutTheText(error)) outages.delete(model);
      else outages.set(model, { error, triedAt: performance.now() });
      throw error;
    },
  );
  if (!outage) return answer;
  return Promise.race([
    answer,
    setTimeout(TRIAL.waitMs, null, { ref: false }).then(() => Promise.reject(outage.error)),
  ]);
}
