import { ModelError, type ModelErrorKind } from './model-error';

const WAITS_MS = [2000, 4000];
/** Someone is waiting for this reply, and is better told than kept for longer. */
const MAX_WAIT_MS = 60_000;
const MAY_PASS: ModelErrorKind[] = ['unreachable', 'overloaded', 'rate-limited'];

/** How long to wait before the next try, or undefined if there is to be none. */
export function retryWait(error: unknown, retriesMade: number, msLeft: number): number | undefined {
  const usual = WAITS_MS[retriesMade];
  if (usual === undefined || !(error instanceof ModelError) || !MAY_PASS.includes(error.kind)) return undefined;
  const wait = error.retryAfterMs ?? usual;
  return wait <= MAX_WAIT_MS && wait < msLeft ? wait : undefined;
}
