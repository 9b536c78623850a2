import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Launch {
  program: string;
  args: string[];
  env?: Record<string, string>;
  /** Answers 200 once the server is ready. */
  healthUrl: string;
}

// Descriptor 3 closes when this process ends, however it ends, and that takes the server and its children along.
const TIED_TO_PARENT = '(read _ <&3; kill -KILL 0) & exec "$@"';

async function answers(url: string): Promise<boolean> {
  const response = await fetch(url, { headers: { connection: 'close' } }).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok === true;
}

/** Resolves when the server is ready, with the function that kills it. It is also killed after `capSeconds`. */
export async function launch(
  { program, args, env, healthUrl }: Launch,
  capSeconds: number,
  print: (text: string) => void,
): Promise<() => Promise<void>> {
  const child = spawn('sh', ['-c', TIED_TO_PARENT, 'sh', program, ...args], {
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', print);

  const cutTie = (): void => void child.stdio[3]?.destroy();
  const cap = setTimeout(() => {
    print(`Killed at its time cap of ${capSeconds} s.\n`);
    cutTie();
  }, capSeconds * 1000);
  child.once('exit', cutTie);
  let running = true;
  const closed = once(child, 'close').finally(() => {
    running = false;
    clearTimeout(cap);
  });

  while (!(await answers(healthUrl))) {
    if (!running) throw new Error(`${program} ended before it was ready.`);
    await sleep(50);
  }
  return async () => {
    cutTie();
    await closed;
  };
}
