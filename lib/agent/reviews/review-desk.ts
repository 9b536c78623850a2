import { AgentError, toAgentError } from '../../common/agent-error';
import { Poller } from '../../common/poller';
import { twinsOf } from '../../deployment/graph-access';
import { findMcpTool } from '../../mcp/client/offer-tools';
import type { Caller } from '../../memory/memory-ref';
import type { AnsweredRun, ReviewAnswer } from '../../memory/reviews/reviews';
import { type AgentHandle, conversationWith } from '../agent-handle';
import { checkArguments } from '../tools/tool-step';
import type { Arrival, RunState, TurnResult } from '../turn/turn-types';
import { orphansOf } from './orphaned-reviews';

const IDLE_MS = 5_000;

/** The answer was stored, and the run waits for more. */
export interface StillWaiting extends Caller {
  status: 'waiting';
  runId: string;
  pendingReviews: number;
}

/** Takes a run that went on with no message to answer: after an expiry, a crash, or an answer in the editor. */
export type OnResumed = (state: RunState, resume: (arrival: Arrival) => Promise<TurnResult>) => void;

/** Takes answers to one agent's reviews, lets them expire, and resumes the runs. */
export class ReviewDesk {
  private readonly poller: Poller;
  private mayHaveOrphans = false;
  private onOpenReviews: (hasOpen: boolean) => void = () => {};
  private readonly resuming = new Set<Promise<unknown>>();

  constructor(
    private readonly agent: AgentHandle,
    private readonly onResumed: OnResumed,
    private readonly isSettled: () => boolean,
    onError: (error: unknown) => void,
  ) {
    this.poller = new Poller(() => this.resumeDueRuns(), onError);
  }

  wake(): void {
    this.poller.wake();
  }

  /** The listener hears, each time the desk looks, whether any review waits for a person. */
  watchOpen(listener: (hasOpen: boolean) => void): void {
    this.onOpenReviews = listener;
  }

  /** A deploy may have removed a sub-agent that a paused turn waits for. */
  onDeployed(): void {
    this.mayHaveOrphans = true;
    this.wake();
  }

  async stop(): Promise<void> {
    await this.poller.stop();
    await Promise.all(this.resuming);
  }

  /** Stores the answer. If it was the run's last, the run goes on, and its result is returned. */
  async answer(answer: ReviewAnswer, arrival: Arrival): Promise<TurnResult | StillWaiting> {
    const run = await this.store(answer);
    return 'pendingReviews' in run ? { status: 'waiting', ...run } : this.resume(run, arrival);
  }

  /** As `answer`, but returns once the answer is stored. The result goes to `onResumed`. */
  async answerAndLeave(answer: ReviewAnswer): Promise<{ pendingReviews: number }> {
    const run = await this.store(answer);
    if ('pendingReviews' in run) return { pendingReviews: run.pendingReviews };
    this.resumeUnasked(run);
    return { pendingReviews: 0 };
  }

  private async store(answer: ReviewAnswer): Promise<AnsweredRun | Omit<StillWaiting, 'status'>> {
    const { client, settings } = this.agent;
    if (answer.approved && answer.input !== undefined) {
      const [review] = await client.call('listReviews', { agentId: settings.memory.agentId, id: answer.id });
      const tool = review && (this.agent.findTool(review.toolId)?.settings ?? findMcpTool(review.toolId));
      const checked = tool && checkArguments(tool, answer.input);
      if (checked && 'error' in checked)
        throw new AgentError('invalid-input', `${checked.error} The review is still open.`);
    }
    const run = await client.call('answerReview', { memory: settings.memory, answer });
    this.wake();
    // The stored copy may have secrets masked; the tool gets what the reviewer sent.
    return 'answers' in run ? { ...run, answers: [...run.answers, answer] } : run;
  }

  /** Of two nodes with one agentId, the one that paused has the turn's tools. */
  private runnerOf({ nodeId }: RunState): AgentHandle {
    return twinsOf(this.agent).find((twin) => twin.placement.nodeId === nodeId) ?? this.agent;
  }

  private async refuseOrphans(): Promise<void> {
    const { client, settings } = this.agent;
    const { memory } = settings;
    const states = (await client.call('listPausedTurns', { agentId: memory.agentId })) as RunState[];
    // Half of a deploy would look like a sub-agent that is gone. Its end asks again.
    if (!this.isSettled()) return;
    for (const orphans of states.map((state) => orphansOf(this.runnerOf(state), state))) {
      if (orphans.runIds.length > 0) await client.call('refuseOrphans', { memory, ...orphans });
    }
    this.mayHaveOrphans = false;
  }

  private resume(run: AnsweredRun, arrival: Arrival): Promise<TurnResult> {
    const state = run.state as RunState;
    const runner = this.runnerOf(state);
    const answers = new Map(run.answers.map((answer) => [answer.id, answer]));
    const result = runner
      .resume(state, answers, arrival)
      .catch((error: unknown) => this.giveUpIfHopeless(state, error))
      .finally(() => this.agent.client.call('releaseLease', { lease: run.lease }).catch(() => {}));
    const ended: Promise<unknown> = result.catch(() => {}).then(() => this.resuming.delete(ended));
    if (runner === this.agent) this.resuming.add(ended);
    return result;
  }

  /** A run that is still stored as paused is tried again, which helps only when the cause passes. */
  private async giveUpIfHopeless({ caller, runId }: RunState, thrown: unknown): Promise<never> {
    const { code, message } = toAgentError(thrown);
    if (['interrupted', 'storage-error', 'busy'].includes(code)) throw thrown;
    await this.agent.client
      .call('abandonRun', { ...conversationWith(this.agent, caller), runId, error: { code, message } })
      .catch(() => {});
    throw thrown;
  }

  private resumeUnasked(run: AnsweredRun): void {
    this.onResumed(run.state as RunState, (arrival) => this.resume(run, arrival));
  }

  private async resumeDueRuns(): Promise<number> {
    if (this.mayHaveOrphans) await this.refuseOrphans();
    const { runs, nextExpiryMs } = await this.agent.client.call('claimDueRuns', { memory: this.agent.settings.memory });
    this.onOpenReviews(nextExpiryMs !== null);
    for (const run of runs) this.resumeUnasked(run);
    return Math.min(nextExpiryMs ?? IDLE_MS, IDLE_MS);
  }
}
