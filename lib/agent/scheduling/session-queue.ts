import { AgentError } from '../../common/agent-error';

interface Waiter {
  /** The sessions held by the turns that wait for this one. */
  held: readonly string[];
  replaceable: boolean;
  start(): void;
  refuse(error: unknown): void;
}

export interface QueueEntry {
  session: string;
  whenBusy: 'queue' | 'latest' | 'reject';
  /** False for turns that a newer message must not push out: resumed runs and sub-agent calls. */
  replaceable: boolean;
  held: readonly string[];
  signal: AbortSignal;
}

export function sessionBusy(): AgentError {
  return new AgentError('busy', 'This session already has a turn running. Send the message again when it has ended.');
}

/** Runs the turns of each session one at a time, in order of arrival. */
export class SessionQueue {
  /** A session is in the map while it has a turn running. */
  private readonly waiting = new Map<string, Set<Waiter>>();

  isBusy(session: string): boolean {
    return this.waiting.has(session);
  }

  hasWaiting(session: string): boolean {
    return Boolean(this.waiting.get(session)?.size);
  }

  /** Takes its place in line before it returns. The caller must `leave` once this has resolved. */
  async enter({ session, whenBusy, replaceable, held, signal }: QueueEntry): Promise<void> {
    const line = this.waiting.get(session);
    if (!line) return void this.waiting.set(session, new Set());
    if (this.waitsFor(session, held, new Set())) {
      throw new AgentError(
        'busy',
        'This message would wait for a turn that is itself waiting for it: two agents call each other in one session. Remove the cycle, or use another session id.',
      );
    }
    if (whenBusy === 'reject') throw sessionBusy();
    for (const older of whenBusy === 'latest' ? line : []) {
      if (older.replaceable)
        older.refuse(new AgentError('busy', "A newer message of this session took this one's place."));
    }
    await new Promise<void>((resolve, reject) => {
      const abort = (): void => waiter.refuse(signal.reason);
      const stepOut = (): void => {
        line.delete(waiter);
        signal.removeEventListener('abort', abort);
      };
      const waiter: Waiter = {
        held,
        replaceable,
        start() {
          stepOut();
          resolve();
        },
        refuse(error) {
          stepOut();
          reject(error);
        },
      };
      signal.addEventListener('abort', abort);
      line.add(waiter);
    });
  }

  leave(session: string): void {
    const [next] = this.waiting.get(session) ?? [];
    if (next) next.start();
    else this.waiting.delete(session);
  }

  /** Whether the turn running in `session` cannot end before one of `held` is free. */
  private waitsFor(session: string, held: readonly string[], seen: Set<string>): boolean {
    if (held.length === 0 || seen.has(session)) return false;
    if (held.includes(session)) return true;
    seen.add(session);
    return [...this.waiting].some(
      ([other, line]) => [...line].some((waiter) => waiter.held.includes(session)) && this.waitsFor(other, held, seen),
    );
  }
}
