import { messageOf } from '../lib/common/agent-error';

/** Runs a command's main function; a failure prints its message alone. */
export function runScript(main: () => Promise<number | void>): void {
  main().then(
    (code) => (process.exitCode = code ?? 0),
    (error: unknown) => {
      console.error(messageOf(error));
      process.exitCode = 1;
    },
  );
}
