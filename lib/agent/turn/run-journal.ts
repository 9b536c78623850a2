import type { AgentError } from '../../common/agent-error';
import { groupOfSession } from '../../common/ids';
import { memberOf } from '../../common/member-label';
import type { EventBody, TimedEvent } from '../../memory/events/event-types';
import type { Pause } from '../../memory/reviews/reviews';
import type { Lease } from '../../storage/leases';
import type { FollowUp, TurnCommit } from '../../worker/operations/turn-operations';
import { type AgentHandle, conversationWith } from '../agent-handle';
import type { RunInfo, RunState } from './turn-types';

const NOT_KEPT = '(The result was not kept, because it may quote other members of a group.)';

/** What a turn that is answered again has stored already. */
const OUTCOMES: EventBody['method'][] = ['agent.request', 'agent.response', 'agent.error'];

function shapesMessages(event: EventBody): boolean {
  if (event.method === 'model.call') return event.content.parts !== undefined;
  return event.method === 'agent.request' || event.method === 'tool.response';
}

/** Gathers a run's events and commits them under the session's lease. */
export class RunJournal {
  private pending: TimedEvent[] = [];
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly agent: AgentHandle,
    readonly state: RunState,
    readonly lease: Lease,
    /** The run has a stored pause, which its first commit ends. */
    private unpause: boolean,
    private readonly signal: AbortSignal,
  ) {}

  get info(): RunInfo {
    const { runId, caller, metadata, iterations, usage, model, finishReason, warnings = [], spoken } = this.state;
    const groupId = groupOfSession(caller.sessionId);
    return {
      id: this.agent.settings.memory.agentId,
      runId,
      sessionId: caller.sessionId,
      userId: caller.userId,
      ...(groupId !== null && { groupId }),
      metadata,
      iterations,
      usage: { cachedTokens: 0, ...usage },
      model,
      finishReason,
      warnings: [...warnings],
      sources: [...(this.state.sources ?? [])],
      ...(spoken !== undefined && { transcript: spoken }),
    };
  }

  add(event: EventBody, time = new Date().toISOString()): void {
    if (!this.state.isRepeat || !OUTCOMES.includes(event.method)) this.pending.push({ ...event, time });
    if (!shapesMessages(event)) return;
    const kept = event.method === 'model.call' ? { ...event, content: { ...event.content, prompt: undefined } } : event;
    this.state.transcript.push(kept);
  }

  /** The result reaches this turn's later steps, and the log only says that there was one. */
  addUnkept(event: EventBody & { method: 'tool.response' }): void {
    this.pending.push({ ...event, content: { ...event.content, output: NOT_KEPT }, time: new Date().toISOString() });
    this.state.transcript.push(event);
  }

  /** Each warning is recorded once in a run. */
  warn(message: string): void {
    const warnings = (this.state.warnings ??= []);
    if (warnings.includes(message)) return;
    warnings.push(message);
    this.add({ method: 'agent.warning', content: { message } });
    this.agent.warn(message);
  }

  commit(): Promise<void> {
    return this.write((commit) => this.agent.client.callPatiently('continueTurn', commit, this.signal));
  }

  async end(ending: { followUp?: FollowUp; pause?: Pause }): Promise<void> {
    const hasJobs = await this.write((commit) => this.agent.client.call('endTurn', { ...commit, ...ending }));
    // Nobody waits for a job, so the reply and the session's next message go first.
    if (hasJobs) setTimeout(() => this.agent.wake()).unref();
  }

  /** Records the failure if storage allows, and frees the session either way. With no error, it stores nothing more. */
  async abandon(error: AgentError | null): Promise<void> {
    await this.writing;
    // A run that is still stored as paused has lost nothing: it is resumed again.
    if (error && !this.unpause) {
      // After a failed commit, the answer was never sent and must not become history.
      this.pending = this.pending.filter(({ method }) => method !== 'agent.response' && method !== 'review.request');
      this.add({ method: 'agent.error', content: { code: error.code, message: error.message } });
      if (
        await this.end({}).then(
          () => true,
          () => false,
        )
      )
        return;
    }
    await this.agent.client.call('releaseLease', { lease: this.lease }).catch(() => {});
  }

  /** One commit at a time, so that the results of parallel tools keep the log in order. */
  private write<T>(send: (commit: TurnCommit) => Promise<T>): Promise<T> {
    const result = this.writing.then(async () => {
      const { caller, runId, forgetsItself } = this.state;
      const events = [...this.pending];
      const { lease, unpause } = this;
      const value = await send({
        ...conversationWith(this.agent, caller),
        runId,
        lease,
        events,
        unpause,
        forgetsItself,
      });
      this.pending = this.pending.slice(events.length);
      this.unpause = false;
      return value;
    });
    this.writing = result.catch(() => {});
    return result;
  }
}

/** The event that opens a turn. */
export function requestEvent({ text, userName, caller, callerRunId }: RunState, digest?: string): EventBody {
  return {
    method: 'agent.request',
    content: { digest, text, name: userName ?? undefined, member: memberOf(caller), callerRunId },
  };
}
