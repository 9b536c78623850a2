import type { Storage } from '../storage/storage';
import type { MemorySupplied } from './events/event-types';
import type { HistoryRequest } from './history/window';
import type { SourceName, Supply } from './memory-block';
import type { Conversation } from './memory-ref';
import type { Given } from './supplied/given-types';
import type { Meaning } from './vectors/meaning';

/** What a turn asks of its memory. */
export interface MemoryQuery extends Conversation {
  query: string;
  speaker: { userId: string | null; name: string | null };
  history: HistoryRequest;
  /** The kinds of memory that the agent has switched on. */
  sources: SourceName[];
  /** Characters for each source that chooses what to supply. */
  budget: number;
  /** The model has a tool that gives what a graph's block leaves out. */
  graphTool?: boolean;
  /** The prompt holds lines of earlier turns, so it needs each block's `wordings`. */
  withWordings?: boolean;
  /** What the embedding and reranking models made of the query. */
  meaning?: Meaning;
  /** Set when the memory is that of another agent, which shares it. */
  ownerName?: string;
}

/** The query, and what the turn's history adds to it. */
export interface SourceQuery extends MemoryQuery {
  /** What was said last, which tells who "she" or "it" may be. */
  recentText: string;
  /** The turns that the model can see anyway. */
  visibleRunIds: string[];
}

/** A model call of the past. `memory` and `audience` are those of the agent whose memory is asked about. */
export interface PastCall extends Conversation {
  supplied: MemorySupplied;
  /** When the call ended. */
  time: string;
  /** False for an agent that only shared its memory with the one that called. */
  isOwn: boolean;
}

/** What may outdate a block during a turn: a tool has run, or turns had to leave the prompt. */
export type Outdating = 'tools' | 'history';

/** One kind of memory, as a prompt gets it. */
export interface MemorySource {
  name: SourceName;
  /** What a warning calls it when it is left out. */
  label: string;
  /** Of a prompt that is too long, the lowest goes first. */
  priority: number;
  /** It depends on the message, so a prompt that is laid out for caching has it last. */
  followsMessage: boolean;
  outdatedBy?: Outdating;
  /** Null when it has nothing to say. */
  supply(storage: Storage, query: SourceQuery): Promise<Supply | null>;
  /** Looks up what `supply` gave that call, from the ids in its trace. */
  given?(storage: Storage, call: PastCall): Promise<Given>;
}
