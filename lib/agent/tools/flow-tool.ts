import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { AgentError, ForgottenError } from '../../common/agent-error';
import type { Caller } from '../../common/ids';
import type { Json } from '../../common/json';
import type { RunInfo, TurnMessage } from '../turn/turn-types';
import type { UserSchema } from './user-schema';

export interface FlowToolSettings {
  nodeId: string;
  label: string;
  description: string;
  parameters: UserSchema;
  timeoutMs: number;
  approval: boolean;
}

export interface FlowToolCall {
  input: Json;
  run: RunInfo;
  caller: Caller;
  userName: TurnMessage['userName'];
  heldSessions: string[];
  signal: AbortSignal;
}

interface OpenCall {
  tool: FlowTool;
  caller: Caller;
  heldSessions: string[];
  resolve(output: string): void;
  reject(error: unknown): void;
}

const openCalls = new Map<string, OpenCall>();

/** A call whose flow has not answered yet. It is gone once it is answered, has timed out or was interrupted. */
export function findOpenCall(token: unknown): Omit<OpenCall, 'tool'> | undefined {
  return typeof token === 'string' ? openCalls.get(token) : undefined;
}

const forgottenCalls = new LRUCache<string, true>({ max: 1_000 });

/** A tool's flow runs on after its turn was forgotten, and must not write the memory back. */
export function isForgottenCall(token: unknown): boolean {
  return typeof token === 'string' && forgottenCalls.has(token);
}

/** A flow that an agent may call. `emit` starts the flow; its end finds the call again by the token. */
export class FlowTool {
  constructor(
    readonly settings: FlowToolSettings,
    private readonly emit: (call: FlowToolCall, token: string) => void,
  ) {}

  call(call: FlowToolCall): Promise<string> {
    const { signal, heldSessions, caller } = call;
    const { timeoutMs } = this.settings;
    const token = randomUUID();
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const closing =
        <T>(settle: (value: T) => void) =>
        (value: T): void => {
          openCalls.delete(token);
          clearTimeout(timer);
          signal.removeEventListener('abort', abort);
          settle(value);
        };
      const fail = closing<unknown>(reject);
      const abort = (): void => {
        if (signal.reason instanceof ForgottenError) forgottenCalls.set(token, true);
        fail(signal.reason);
      };
      const timer = setTimeout(
        () => fail(new AgentError('timeout', `The tool timed out: it did not answer within ${timeoutMs / 1000} s.`)),
        timeoutMs,
      );
      signal.addEventListener('abort', abort);
      openCalls.set(token, { tool: this, caller, heldSessions, resolve: closing(resolve), reject: fail });
      this.emit(call, token);
    });
  }

  /** The tool's node has stopped, and with it the flow that would have answered. */
  interruptCalls(): void {
    const error = new AgentError(
      'interrupted',
      'The call was interrupted by a deploy. Whether it took effect is unknown.',
    );
    for (const call of openCalls.values()) if (call.tool === this) call.reject(error);
  }
}
