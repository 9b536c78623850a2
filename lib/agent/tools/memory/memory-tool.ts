import type { Json, JsonObject } from '../../../common/json';
import type { FactChange } from '../../../worker/operations/memory-operations';
import { type AgentHandle, conversationWith } from '../../agent-handle';
import type { RunJournal } from '../../turn/run-journal';
import type { RunState } from '../../turn/turn-types';
import type { TurnContext } from '../offered-tool';

/** All that a tool which only reads needs of a turn, so that it can also run outside one. */
export interface ReadingContext {
  journal: Pick<RunJournal, 'add' | 'warn'> & { state: Pick<RunState, 'caller' | 'userName'> };
  visibleRunIds: string[];
}

/** A built-in tool. `Input` is what its schema has checked. */
export interface MemoryTool<Input = never, Context = TurnContext> {
  name: string;
  description: string;
  properties: JsonObject;
  /** Further properties in a group turn. */
  inGroup?: JsonObject;
  required: string[];
  /** Its result holds nothing from memory. */
  onlyConfirms?: boolean;
  isOffered(agent: AgentHandle): boolean;
  run(agent: AgentHandle, input: Input, turn: Context): Promise<Json>;
}

const LEVELS = ['off', 'read', 'write', 'delete'] as const;

/** Each level of `memoryTools` includes the one before. */
export function fromLevel(level: (typeof LEVELS)[number]): (agent: AgentHandle) => boolean {
  return ({ settings }) => LEVELS.indexOf(settings.memoryTools) >= LEVELS.indexOf(level);
}

/** Whose memory the turn's tools use. A change needs the turn's lease, and joins its trace. */
export function targetOf(agent: AgentHandle, { journal }: TurnContext): Required<FactChange> {
  const { caller, runId } = journal.state;
  return { ...conversationWith(agent, caller), turn: { lease: journal.lease, runId } };
}
