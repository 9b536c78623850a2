// Shared with the editor.
import type { Caller } from '../../common/ids';
import type { Layer } from '../audience';
import type { SourceName } from '../memory-block';

/** Where something was learnt. With neither `turn` nor `document`, a flow or a person in the editor stated it. */
export interface Origin {
  time: string;
  turn?: Caller & { agentId: string; runId: string };
  /** The start of the user's message in that turn. It is filled in for all sources at once. */
  quote?: string;
  document?: string;
}

/** What to correct or forget. */
export type GivenRef =
  | (Caller & { kind: 'fact'; key: string; forGroup?: boolean })
  | { kind: 'entity' | 'relationship' | 'note'; layer: Layer; id: string }
  | (Caller & { kind: 'turn'; runId: string })
  | { kind: 'document'; name: string; userId: string | null; groupId: string | null };

export interface GivenItem {
  text: string;
  ref: GivenRef;
  /** The latest few, newest first. */
  origins: Origin[];
}

/** What is left of one source's part of a prompt. */
export interface Given {
  items: GivenItem[];
  /** How many the model got. Those that have been deleted or rewritten since are not among `items`. */
  count: number;
}

export interface GivenSection extends Given {
  source: SourceName;
  /** Set when another agent shared it. */
  owner?: { nodeId: string; name: string };
}

export interface GivenView {
  historyMessages: number;
  sections: GivenSection[];
}
