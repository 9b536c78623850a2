import { v7 as uuid } from 'uuid';
import { AgentError, InternalError, toAgentError } from '../common/agent-error';
import { checkLength } from '../common/limits';
import { waitAtMost } from '../common/wait-at-most';
import type { Deployment } from '../deployment/deployment';
import { shareProblems, twinsOf } from '../deployment/graph-access';
import type { Placement, Share } from '../deployment/sharing';
import type { EmbeddingProgress } from '../jobs/embedding/embedder';
import type { JobPause } from '../jobs/outage';
import { checkSpeaker } from '../memory/audience';
import { joinTexts } from '../memory/memory-block';
import type { Caller } from '../memory/memory-ref';
import type { Model } from '../model/model';
import type { Progress } from '../worker/protocol';
import type { StorageClient } from '../worker/storage-client';
import { admittedConversation, type AgentHandle } from './agent-handle';
import type { AgentSettings } from './agent-settings';
import { checkAttachments, readMessage } from './attachments/read-attachments';
import { earlierWritesEnded } from './pending-writes';
import { type OnResumed, ReviewDesk } from './reviews/review-desk';
import { checkTokenLimit } from './scheduling/token-limit';
import { type Activity, TurnScheduler } from './scheduling/turn-scheduler';
import type { FlowTool } from './tools/flow-tool';
import type { PreparedTurn } from './turn/run-turn';
import {
  type Answers,
  type Arrival,
  type RunState,
  type SubmittedMessage,
  type TurnMessage,
  type TurnResult,
} from './turn/turn-types';
import { Upkeep } from './upkeep';

const REPEAT_WARNING_AFTER_MS = 600_000;
/** Node-RED gives a node 15 seconds to close. */
const ADDING_ENDS_WITHIN_MS = 10_000;

/** What an agent needs from the place where it runs. */
export interface AgentHost {
  instructionFor(origin: unknown, message: TurnMessage): Promise<string>;
  onResumed: OnResumed;
  onActivity(activity: Activity): void;
  onProgress(progress: Progress | null): void;
  onPause(pause: JobPause | null): void;
  /** A fault in our own code that no message was waiting on. */
  onFault(error: InternalError): void;
  nameOf(nodeId: string): string;
  log(message: string): void;
  warn(message: string): void;
}

export interface AgentOptions {
  placement: Placement;
  settings: AgentSettings;
  client: StorageClient;
  model: Model;
  fallbackModel: Model | null;
  transcriptionModel: Model | null;
  backgroundModel: Model;
  deployment: Deployment;
  host: AgentHost;
}

/** One running agent. It joins the deployment when it is made, and leaves with `close`. */
export class Agent implements AgentHandle {
  readonly placement: Placement;
  readonly settings: AgentSettings;
  readonly shares: Share[];
  readonly client: StorageClient;
  readonly model: Model;
  readonly fallbackModel: Model | null;
  readonly transcriptionModel: Model | null;
  readonly reviews: ReviewDesk;
  private readonly deployment: Deployment;
  private readonly host: AgentHost;
  private readonly turns: TurnScheduler;
  private readonly upkeep: Upkeep;
  private readonly sharesModelWithJobs: boolean;
  private readonly warnedAt = new Map<string, number>();

  constructor(options: AgentOptions) {
    const { placement, settings, client, model, fallbackModel, backgroundModel, deployment, host } = options;
    this.placement = placement;
    this.settings = settings;
    this.shares = settings.shares;
    this.client = client.retain();
    this.model = model;
    this.fallbackModel = fallbackModel;
    this.transcriptionModel = options.transcriptionModel;
    this.sharesModelWithJobs = model === backgroundModel;
    this.deployment = deployment;
    this.host = host;
    const onError = (thrown: unknown): void => {
      const error = toAgentError(thrown);
      if (error instanceof InternalError) host.onFault(error);
      else if (error.code !== 'interrupted') this.warn(`Background work is waiting. ${error.message}`);
    };
    this.turns = new TurnScheduler(this, deployment, host.onActivity);
    this.reviews = new ReviewDesk(this, host.onResumed, () => deployment.isSettled, onError);
    this.upkeep = new Upkeep(this, deployment, {
      backgroundModel,
      onError,
      onProgress: host.onProgress,
      onPause: host.onPause,
    });
    deployment.unsettle();
    deployment.agents.set(placement.nodeId, this);
  }

  neighbours(): Iterable<AgentHandle> {
    return this.deployment.agents.values();
  }

  whenAtRest(): Promise<void> {
    return this.deployment.whenAtRest();
  }

  findAgent(id: string): AgentHandle | undefined {
    return this.deployment.findAgent(this.placement, id);
  }

  findTool(id: string): FlowTool | undefined {
    return this.deployment.findTool(this.placement, id);
  }

  nameOf(nodeId: string): string {
    return this.host.nameOf(nodeId);
  }

  async submit({ attachments = [], ...message }: SubmittedMessage, arrival: Arrival): Promise<TurnResult> {
    checkLength('The message', message.text, this.settings.maxInputChars);
    checkAttachments(attachments);
    if (message.text.trim() === '' && attachments.length === 0)
      throw new AgentError('invalid-input', 'The message is empty. Send some text.');
    checkSpeaker(admittedConversation(this, message.caller).audience);
    const prepare = async (signal: AbortSignal): Promise<PreparedTurn> => {
      await checkTokenLimit(this, message.caller);
      const { text, spoken, ...attached } = await readMessage(this, { text: message.text, attachments }, signal);
      const instruction = await this.host.instructionFor(arrival.origin, { ...message, text });
      const state: RunState = {
        ...message,
        text,
        spoken,
        ...(attached.files.length > 0 && { hadFiles: true }),
        instruction: joinTexts([instruction, arrival.brought?.instruction ?? '']),
        runId: uuid(),
        nodeId: this.placement.nodeId,
        startedAt: new Date().toISOString(),
        iterations: 0,
        usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 },
        transcript: [],
        toolResults: [],
        waiting: [],
      };
      return { state, attached };
    };
    return this.afterTurn(await this.turns.schedule({ ...arrival, caller: message.caller, prepare }));
  }

  async resume(state: RunState, answers: Answers, arrival: Arrival): Promise<TurnResult> {
    const prepare = async (): Promise<PreparedTurn> => ({ state: { ...state, nodeId: this.placement.nodeId } });
    return this.afterTurn(await this.turns.schedule({ ...arrival, caller: state.caller, answers, prepare }));
  }

  /** Sends the reviews of a turn that came by no wire, so that the flow that answers reviews learns of them. */
  announce(result: TurnResult & { status: 'paused' }): void {
    this.host.onResumed(result.state, async () => result);
  }

  discardTurns(matches: (caller: Caller) => boolean): Promise<void> {
    return this.turns.discard(matches);
  }

  cancelTurns(matches: (caller: Caller) => boolean): Promise<number> {
    return this.turns.cancel(matches);
  }

  get pause(): JobPause | null {
    return this.upkeep.jobs.pause;
  }

  get embedding(): EmbeddingProgress {
    return this.upkeep.indexer.progress;
  }

  retryNow(): void {
    this.upkeep.jobs.retryNow();
  }

  wake(): void {
    this.upkeep.wake();
  }

  /** A cause that lasts would otherwise fill the log with every turn. */
  warn(message: string): void {
    const now = performance.now();
    for (const [old, at] of this.warnedAt) if (now - at > REPEAT_WARNING_AFTER_MS) this.warnedAt.delete(old);
    if (this.warnedAt.has(message)) return;
    this.warnedAt.set(message, now);
    this.host.warn(message);
  }

  onDeployed(): void {
    for (const problem of shareProblems(this)) this.warn(problem);
    for (const subAgent of this.settings.subAgentIds.flatMap((id) => this.findAgent(id) ?? [])) {
      if (this.settings.memory.scope !== 'user' || subAgent.settings.memory.scope === 'user') continue;
      this.warn(
        `The sub-agent "${subAgent.settings.name}" has Session scope, so users who send one session id share its memory. Give it User scope, as this agent has.`,
      );
    }
    const [first, ...others] = twinsOf(this);
    if (first === this && others.length > 0) {
      const ids = others.map((twin) => twin.placement.nodeId).join(', ');
      this.host.log(
        `This agent shares its memory with ${ids}: all have the agentId "${this.settings.memory.agentId}".`,
      );
    }
    this.upkeep.start();
    this.reviews.onDeployed();
  }

  async close(): Promise<void> {
    this.deployment.unsettle();
    this.deployment.agents.delete(this.placement.nodeId);
    // Messages that were stored in part cannot simply be sent again.
    const adding = waitAtMost(ADDING_ENDS_WITHIN_MS, earlierWritesEnded(this, 'messages.add'));
    await Promise.all([this.turns.close(), this.reviews.stop(), this.upkeep.stop(), adding]);
    await this.client.release();
  }

  /** New reviews may expire before the desk would look again, and an answer shows that the model is up. */
  private afterTurn(result: TurnResult): TurnResult {
    if (result.status === 'paused') this.reviews.wake();
    if (this.sharesModelWithJobs && result.run.model === this.model.name) this.upkeep.jobs.onModelAnswered();
    return result;
  }
}
