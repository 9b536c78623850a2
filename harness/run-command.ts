import { execFile } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { promisify } from 'node:util';

/** Runs a program and resolves with what it printed. With `node`, that Node.js and the npm beside it come first on PATH. */
export async function runCommand(
  program: string,
  args: string[],
  cwd: string,
  node = process.execPath,
): Promise<string> {
  const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
  const { stdout } = await promisify(execFile)(program, args, { cwd, env, maxBuffer: Infinity });
  return stdout.trim();
}
