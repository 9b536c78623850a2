import type { Placement, Share } from '../deployment/sharing';
import type { EmbeddingProgress } from '../jobs/embedding/embedder';
import type { JobPause } from '../jobs/outage';
import { checkGroupsAllowed } from '../memory/audience';
import { type Caller, type Conversation, conversationIn } from '../memory/memory-ref';
import type { Model } from '../model/model';
import type { StorageClient } from '../worker/storage-client';
import type { AgentSettings } from './agent-settings';
import type { FlowTool } from './tools/flow-tool';
import type { Answers, Arrival, RunState, SubmittedMessage, TurnResult } from './turn/turn-types';

export type Warn = (message: string) => void;

/** A running agent, as its own parts and other agents see it. */
export interface AgentHandle {
  readonly placement: Placement;
  readonly settings: AgentSettings;
  readonly shares: Share[];
  readonly client: StorageClient;
  readonly model: Model;
  readonly fallbackModel: Model | null;
  readonly transcriptionModel: Model | null;
  /** Set while background jobs wait for their model. */
  readonly pause: JobPause | null;
  readonly embedding: EmbeddingProgress;
  /** Every running agent, this one included. */
  neighbours(): Iterable<AgentHandle>;
  /** Waits out a deploy, during which an agent that is missing may only be on its way. */
  whenAtRest(): Promise<void>;
  findAgent(id: string): AgentHandle | undefined;
  findTool(id: string): FlowTool | undefined;
  /** A node as a warning names it. */
  nameOf(nodeId: string): string;
  submit(message: SubmittedMessage, arrival: Arrival): Promise<TurnResult>;
  resume(state: RunState, answers: Answers, arrival: Arrival): Promise<TurnResult>;
  /** Ends the matching turns, running or waiting, without storing anything more of them. */
  discardTurns(matches: (caller: Caller) => boolean): Promise<void>;
  /** Ends the matching turns, running or waiting, as failed. Returns how many there were. */
  cancelTurns(matches: (caller: Caller) => boolean): Promise<number>;
  /** Looks for background jobs now. */
  wake(): void;
  /** Ends a wait for the model early, unless its server asked for it. */
  retryNow(): void;
  warn(message: string): void;
  /** All nodes of a deploy have started. */
  onDeployed(): void;
}

/** As `conversationWith`, for a caller who is to use this agent's own memory and not a share of it. */
export function admittedConversation(agent: AgentHandle, caller: Caller): Conversation {
  const { memory, graphScope } = agent.settings;
  const conversation = conversationWith(agent, caller);
  if (conversation.audience.groupId !== null || caller.groups) checkGroupsAllowed({ scope: memory.scope, graphScope });
  return conversation;
}

/** The caller's place in the agent's memory. */
export function conversationWith({ settings }: AgentHandle, caller: Caller): Conversation {
  return conversationIn(settings.memory, caller, settings.graphScope);
}
