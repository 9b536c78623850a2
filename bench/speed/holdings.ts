import { createHook } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { NodeAPI } from 'node-red';

export type Holdings = Record<'heapKilobytes' | 'handles' | 'workers' | 'timers' | 'routes' | 'listeners', number>;

const timers = new Set<number>();

/** Node.js lists no timer that is unreferenced, as ours are. */
export function watchTimers(): void {
  createHook({
    init: (id, type) => void (type === 'Timeout' && timers.add(id)),
    destroy: (id) => void timers.delete(id),
  }).enable();
}

/** What this process holds on to once its garbage is collected. */
export async function holdingsOf(RED: NodeAPI): Promise<Holdings> {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  await sleep(1_000);
  collect();
  const heapKilobytes = Math.round(process.memoryUsage().heapUsed / 1000);
  const { workers, libuv } = process.report.getReport() as { workers: unknown[]; libuv: unknown[] };
  const routers = [RED.httpAdmin, RED.httpNode].map((app) => app._router as { stack: unknown[] } | undefined);
  return {
    heapKilobytes,
    handles: libuv.length,
    workers: workers.length,
    timers: timers.size,
    routes: routers.flatMap((router) => router?.stack ?? []).length,
    listeners: RED.events.eventNames().flatMap((name) => RED.events.listeners(name)).length,
  };
}
