import { setMaxListeners } from 'node:events';
import { AgentError, ForgottenError } from '../../common/agent-error';
import { formatCount, LIMITS } from '../../common/limits';
import type { Deployment } from '../../deployment/deployment';
import type { Caller } from '../../memory/memory-ref';
import { type AgentHandle, conversationWith } from '../agent-handle';
import { type PreparedTurn, runTurn } from '../turn/run-turn';
import type { Answers, Arrival, TurnResult } from '../turn/turn-types';

export interface Activity {
  running: number;
  waiting: number;
}

export interface ScheduledTurn extends Arrival {
  caller: Caller;
  answers?: Answers;
  /** Called when the turn's time has come. */
  prepare(signal: AbortSignal): Promise<PreparedTurn>;
}

interface ActiveTurn {
  caller: Caller;
  controller: AbortController;
  discarded: boolean;
  ended?: Promise<unknown>;
}

function flowStopped(): AgentError {
  return new AgentError(
    'interrupted',
    'The flow was stopped or redeployed before the turn ended. Send the message again.',
  );
}

/** Admits one agent's turns, lines them up by session, and can end them. */
export class TurnScheduler {
  private readonly active = new Set<ActiveTurn>();
  private running = 0;
  private closed = false;

  constructor(
    private readonly agent: AgentHandle,
    private readonly deployment: Deployment,
    private readonly onActivity: (activity: Activity) => void,
  ) {}

  /** The turn has its place in its session's line when this returns. */
  async schedule(turn: ScheduledTurn): Promise<TurnResult> {
    const session = this.sessionOf(turn.caller);
    this.admit(turn, session);
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const active: ActiveTurn = { caller: turn.caller, controller, discarded: false };
    const followCaller = (): void => controller.abort(turn.signal?.reason);
    turn.signal?.addEventListener('abort', followCaller);
    this.active.add(active);
    try {
      const result = this.runInLine(turn, session, active);
      active.ended = result.catch(() => {});
      return await result;
    } finally {
      turn.signal?.removeEventListener('abort', followCaller);
      this.active.delete(active);
      this.report();
    }
  }

  async discard(matches: (caller: Caller) => boolean): Promise<void> {
    const turns = [...this.active].filter((turn) => matches(turn.caller));
    for (const turn of turns) turn.discarded = true;
    await this.end(turns, new ForgottenError());
  }

  /** Returns how many turns it ended. */
  async cancel(matches: (caller: Caller) => boolean): Promise<number> {
    const turns = [...this.active].filter(({ caller, controller }) => matches(caller) && !controller.signal.aborted);
    await this.end(turns, new AgentError('interrupted', 'The turn was cancelled.'));
    return turns.length;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.end([...this.active], flowStopped());
  }

  private async end(turns: ActiveTurn[], reason: AgentError): Promise<void> {
    for (const turn of turns) turn.controller.abort(reason);
    await Promise.all(turns.map((turn) => turn.ended));
  }

  private sessionOf(caller: Caller): string {
    const { memory, audience } = conversationWith(this.agent, caller);
    return JSON.stringify([this.agent.client.id, memory.eventsStore, memory.agentId, audience.history]);
  }

  /** Turns wait for their session, or for a model that is at its concurrency. */
  private activity(): Activity {
    const running = Math.min(this.running, this.agent.model.concurrency || Infinity);
    return { running, waiting: this.active.size - running };
  }

  private report(): void {
    if (!this.closed) this.onActivity(this.activity());
  }

  private admit({ heldSessions = [], signal, answers }: ScheduledTurn, session: string): void {
    if (this.closed) throw flowStopped();
    signal?.throwIfAborted();
    if (heldSessions.includes(session)) {
      throw new AgentError(
        'busy',
        `The call would be a cycle: the agent "${this.agent.settings.name}" is itself waiting for it, in the same session. Remove the cycle, or use another session id.`,
      );
    }
    if (heldSessions.length > LIMITS.subAgentDepth) {
      throw new AgentError(
        'limit-exceeded',
        `Agents may call each other to a depth of ${LIMITS.subAgentDepth}. Flatten the chain.`,
      );
    }
    const { running, waiting } = this.activity();
    const mustWait = this.deployment.sessions.isBusy(session) || running === (this.agent.model.concurrency || Infinity);
    const replacesOne = this.agent.settings.whenBusy === 'latest' && this.deployment.sessions.hasWaiting(session);
    if (mustWait && !answers && !replacesOne && waiting >= LIMITS.waitingTurns) {
      throw new AgentError(
        'busy',
        `The agent has ${formatCount(LIMITS.waitingTurns)} turns waiting, which is the limit. Send messages more slowly, or set whenBusy to "latest".`,
      );
    }
  }

  private async runInLine(turn: ScheduledTurn, session: string, active: ActiveTurn): Promise<TurnResult> {
    const { sessions } = this.deployment;
    const { settings } = this.agent;
    const { signal } = active.controller;
    const { heldSessions: held = [], answers, origin, onText, brought } = turn;
    // `whenBusy` is about messages. A resumed run or an orchestrator's call always waits, and is never pushed out.
    const replaceable = !answers && !turn.isSubAgentCall;
    const whenBusy = replaceable ? settings.whenBusy : 'queue';
    // A sub-agent's turn is part of one that has waited already.
    const arrivedAt = held.length > 0 ? 0 : performance.now();
    const startsNow = !sessions.isBusy(session);
    const entered = sessions.enter({ session, whenBusy, replaceable, held, signal });
    if (!startsNow) {
      this.report();
      await entered;
    }
    this.running += 1;
    try {
      this.report();
      await this.deployment.whenAtRest(signal);
      // Across instances, a circle of waiting turns cannot be seen, so a turn that others wait for gives up in time.
      const patienceMs = whenBusy === 'reject' ? 0 : held.length > 0 ? settings.timeoutMs : Infinity;
      const heldSessions = [...held, session];
      const isDiscarded = (): boolean => active.discarded;
      return await runTurn(this.agent, {
        ...(await turn.prepare(signal)),
        brought,
        answers,
        origin,
        onText,
        signal,
        heldSessions,
        arrivedAt,
        patienceMs,
        isDiscarded,
      });
    } finally {
      this.running -= 1;
      sessions.leave(session);
    }
  }
}
