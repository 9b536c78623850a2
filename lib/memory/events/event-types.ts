import type { ErrorCode } from '../../common/agent-error';
import type { Json } from '../../common/json';
import type { ModelPart, Usage } from '../../common/model-output';
import type { Scope } from '../memory-ref';

export type { ModelPart, Usage };

/** `cachedTokens` are among `inputTokens`. Calls stored by the first release have none. */
export type CallUsage = Usage & { cachedTokens?: number };

export interface GraphSupplied {
  agentId: string;
  entities: number;
  relationships: number;
  notes?: number;
  ids?: { entities: string[]; relationships: string[]; notes: string[] };
}

/** Counts and ids only: a trace must not keep a second copy of text that `forget` would have to find. */
export interface MemorySupplied {
  facts: number;
  groupFacts?: number;
  /** Their `written` numbers. */
  groupFactIds?: number[];
  summary: boolean;
  historyMessages: number;
  graphs: GraphSupplied[];
  recalled: string[];
  wishes?: string[];
  /** The ids of the documents' passages. */
  passages?: string[];
}

interface ToolCallRef {
  /** The number of the model call that asked for the tool. Small models reuse call ids from step to step. */
  step: number;
  callId: string;
  tool: string;
}

export interface EventContents {
  /** `imported` marks messages added by a flow; `callerRunId`, the orchestrator's run of a sub-agent's turn. */
  'agent.request': {
    /** Of a chat client's conversation up to this message, by which the turn is known when it is sent again. */
    digest?: string;
    text: string;
    name?: string;
    /** In a group, the speaker's tag. */
    member?: string;
    imported?: true;
    callerRunId?: string;
  };
  'agent.response': {
    text: string;
    name?: string;
    imported?: true;
    iterations?: number;
    usage?: CallUsage;
    /** Under `promptCache`, how many earlier turns the window held. */
    windowTurns?: number;
  };
  'agent.warning': { message: string };
  'agent.error': { code: ErrorCode; message: string };
  'model.call': {
    purpose: 'turn' | 'extraction' | 'summary' | 'plain';
    model: string;
    usage: CallUsage;
    durationMs: number;
    step?: number;
    memory?: MemorySupplied;
    /** What the model said, when it asked for tools. */
    parts?: ModelPart[];
    /** Only with `tracePrompts`. */
    prompt?: { system: string; messages: Json[] };
  };
  'tool.request': ToolCallRef & { input: Json };
  /** `output` is the text that the model saw. */
  'tool.response': ToolCallRef & { output: string; failed?: true };
  'review.request': { id: string; tool: string; input: Json };
  'review.response': { id: string; approved: boolean; input?: Json; reason?: string; by?: string; expired?: true };
  'memory.read': { key?: string; query?: string; found: number };
  'memory.write': { keys: string[]; deleted?: true };
  'memory.summary': { throughRunId: string; messages: number };
  'graph.merge': {
    graphOf: string;
    counts: Record<'entities' | 'relationships' | 'updated' | 'ended', number>;
    /** The first 20, of `droppedCount`. */
    dropped: { item: string; reason: string }[];
    droppedCount?: number;
  };
  'graph.error': { graphOf: string; message: string; attempt: number; willRetry: boolean };
  'history.clear': { scope: Scope };
}

export type EventMethod = keyof EventContents;

export const EVENT_METHODS = [
  'agent.request',
  'agent.response',
  'agent.warning',
  'agent.error',
  'model.call',
  'tool.request',
  'tool.response',
  'review.request',
  'review.response',
  'memory.read',
  'memory.write',
  'memory.summary',
  'graph.merge',
  'graph.error',
  'history.clear',
] as const satisfies readonly EventMethod[];

export type EventBody = { [M in EventMethod]: { method: M; content: EventContents[M] } }[EventMethod];

/** An event of a run, before it is stored. */
export type TimedEvent = EventBody & { time: string };

export type MemoryEvent = TimedEvent & {
  id: string;
  agentId: string;
  sessionId: string;
  userId: string | null;
  runId: string | null;
};

export type NewEvent = Omit<MemoryEvent, 'id' | 'agentId' | 'method' | 'content'> & EventBody & { id?: string };

export type SequencedEvent = MemoryEvent & { seq: number };
