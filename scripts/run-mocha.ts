import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs mocha with the command line's arguments, on `suites` unless those name test files. Resolves with its exit code. */
export async function runMocha(
  suites: readonly string[],
  env: Record<string, string>,
  args = process.argv.slice(2),
): Promise<number> {
  const files = args.some((argument) => argument.endsWith('.test.js')) ? [] : suites;
  const mocha = spawn(process.execPath, [require.resolve('mocha/bin/mocha.js'), ...files, ...args], {
    env: { ...process.env, ...env },
    stdio: 'inherit',
  });
  const forward = (signal: NodeJS.Signals): void => void mocha.kill(signal);
  process.on('SIGINT', forward).on('SIGTERM', forward);
  const [code] = await once(mocha, 'exit');
  process.off('SIGINT', forward).off('SIGTERM', forward);
  return code ?? 1;
}
