import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { waitAtMost } from '../../common/wait-at-most';
import type { ProgramAddress } from './server-settings';

/** How long a program gets to end by itself, and again after it was asked to. */
const GRACE_MS = 1_000;

/**
 * Runs the program in a process group of its own, and ends the whole group. The SDK's transport ends only the
 * process that it started, which with `npx`, `uvx` or a script is not the server.
 */
class ProcessGroupTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly stderr = new PassThrough();
  private readonly lines = new ReadBuffer();
  private child: ChildProcessWithoutNullStreams | undefined;
  private ended: Promise<unknown> = Promise.resolve();
  private closing: Promise<void> | undefined;

  constructor(private readonly address: ProgramAddress) {}

  async start(): Promise<void> {
    const { command, args, env, folder } = this.address;
    const child = spawn(command, args, { env: { ...getDefaultEnvironment(), ...env }, cwd: folder, detached: true });
    // A program that did not start may have no streams, and gives the cause as an event.
    if (child.pid === undefined) throw (await once(child, 'error'))[0];
    this.child = child;
    this.ended = new Promise((resolve) => child.once('close', resolve));
    child.stderr.pipe(this.stderr);
    child.stdout.on('data', (bytes: Buffer) => this.receive(bytes));
    // Writing to a program that has ended fails, and its end is what gets reported.
    child.stdin.on('error', () => {});
    child.once('exit', () => void this.close());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    return (this.closing ??= this.endGroup());
  }

  private receive(bytes: Buffer): void {
    try {
      this.lines.append(bytes);
    } catch (error) {
      this.stderr.write(`\n${String(error)}`);
      void this.close();
    }
    for (let hasMore = true; hasMore;) {
      try {
        const message = this.lines.readMessage();
        hasMore = message !== null;
        if (message) this.onmessage?.(message);
      } catch (error) {
        // Many servers print a greeting among their messages.
        this.onerror?.(error as Error);
      }
    }
  }

  private async endGroup(): Promise<void> {
    this.child?.stdin.end();
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      await waitAtMost(GRACE_MS, this.ended);
      try {
        if (this.child?.pid) process.kill(-this.child.pid, signal);
      } catch {
        // Nobody is left in the group.
        break;
      }
    }
    await waitAtMost(GRACE_MS, this.ended);
    this.onclose?.();
  }
}

/** Windows has no process groups, and needs the SDK's way of finding `npx.cmd`. */
export function programTransport(address: ProgramAddress): Transport & Pick<StdioClientTransport, 'stderr'> {
  if (process.platform !== 'win32') return new ProcessGroupTransport(address);
  const { command, args, env, folder } = address;
  return new StdioClientTransport({ command, args, env, cwd: folder, stderr: 'pipe' });
}
