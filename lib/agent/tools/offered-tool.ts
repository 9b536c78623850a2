import type { Json } from '../../common/json';
import type { ReviewRequest } from '../../memory/reviews/reviews';
import type { RunJournal } from '../turn/run-journal';
import type { Answers, RunState } from '../turn/turn-types';
import type { UserSchema } from './user-schema';

/** What a tool may use of the turn that calls it. */
export interface TurnContext {
  journal: RunJournal;
  origin: unknown;
  /** This turn's session and those of its callers. */
  heldSessions: string[];
  signal: AbortSignal;
  /** The turns in the context window, which a search need not return. */
  visibleRunIds: string[];
}

/** Text for the model, or a sub-agent that waits for reviews. A tool that fails throws. */
export type ToolOutcome = string | { subRun: RunState; reviews: ReviewRequest[] };

export interface OfferedTool {
  /** What a paused call finds the tool by, whatever it is called by then. */
  id: string;
  description: string;
  parameters: UserSchema;
  /** It works on the agent's own memory: such calls run in order, and the graph learns nothing from them. */
  isMemoryTool?: boolean;
  /** Its result may hold what other members of a group said, which `forget` could not find in this turn's events. */
  quotesOthers?: boolean;
  approval?: boolean;
  run(input: Json, turn: TurnContext): Promise<ToolOutcome>;
  resume?(subRun: RunState, answers: Answers, turn: TurnContext): Promise<ToolOutcome>;
}

/** By the name that the model sees. */
export type Toolbox = Map<string, OfferedTool>;
