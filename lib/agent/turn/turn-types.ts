import type { Json } from '../../common/json';
import type { Citation } from '../../memory/documents/document-views';
import type { CallUsage, EventBody } from '../../memory/events/event-types';
import type { Caller } from '../../memory/memory-ref';
import type { ReviewAnswer, ReviewRequest } from '../../memory/reviews/reviews';
import type { Attachment } from '../attachments/attachment';
import type { BroughtConversation } from './brought/brought-types';

/** What a flow sees as `msg.agent`. */
export interface RunInfo extends Caller {
  id: string;
  runId: string;
  groupId?: string;
  metadata?: Json;
  iterations: number;
  usage: Required<CallUsage>;
  /** The model that gave the latest answer, and why that answer ended. */
  model?: string;
  finishReason?: string;
  warnings: string[];
  /** The documents' passages in the latest prompt. */
  sources: Citation[];
  /** What was said in the message's audio. */
  transcript?: string;
}

/** How a turn arrived. Unlike its message, this is not kept across a pause. */
export interface Arrival {
  /** Whatever the host needs to evaluate an agent's instruction. It is only passed along. */
  origin: unknown;
  /** Set for a turn that another turn is waiting for: the sessions that its callers hold, outermost first. */
  heldSessions?: string[];
  /** Ends the turn. */
  signal?: AbortSignal;
  /** An orchestrator's call, which always waits for the session and is never pushed out of its line. */
  isSubAgentCall?: boolean;
  onText?: (piece: string, run: RunInfo) => void;
  /** Set when a chat client sends its own history and tools. */
  brought?: BroughtConversation;
}

export interface TurnMessage {
  text: string;
  caller: Caller;
  userName: string | null;
  metadata?: Json;
  /** A chat from the editor: no part of the run, resumed or not, goes to the agent's outputs. */
  quiet?: boolean;
  /** Set when an orchestrator calls this agent. */
  callerRunId?: string;
}

export interface SubmittedMessage extends TurnMessage {
  attachments?: Attachment[];
}

export interface ToolCall {
  step: number;
  callId: string;
  tool: string;
  input: Json;
}

/** The first release stored a tool's id as `nodeId`. */
type WaitingTool = { toolId: string; nodeId?: never } | { toolId?: never; nodeId: string };

/** A call that waits for a person: for its own review, or for those inside the sub-agent that it started. */
export type WaitingCall = ToolCall & WaitingTool & ({ reviewId: string } | { subRun: RunState });

/** A run between two steps. A paused run is stored as this, so its shape is part of the database format. */
export interface RunState extends TurnMessage {
  runId: string;
  nodeId: string;
  instruction: string;
  startedAt: string;
  iterations: number;
  usage: CallUsage;
  model?: string;
  finishReason?: string;
  warnings?: string[];
  sources?: Citation[];
  /** What was said in the message's audio. */
  spoken?: string;
  /** The message had images or documents, which a pause does not keep. */
  hadFiles?: true;
  /** A chat client has a stored turn answered again. Its message and reply are not stored a second time. */
  isRepeat?: true;
  /** Set by memory_forget: nothing more of the turn is stored. */
  forgetsItself?: boolean;
  /** The events that make up the run's messages so far. */
  transcript: EventBody[];
  /** The results of flow tools and sub-agents, which the graph may learn from. */
  toolResults: { tool: string; text: string }[];
  waiting: WaitingCall[];
}

export type Answers = ReadonlyMap<string, ReviewAnswer>;

export type TurnResult = { run: RunInfo; quiet: boolean } &
  /** With `calls`, the client's own tools are to run, and the turn goes on when it sends their results. */
  (
    | { status: 'replied'; output: Json; calls?: ToolCall[] }
    | { status: 'paused'; reviews: ReviewRequest[]; state: RunState }
  );
