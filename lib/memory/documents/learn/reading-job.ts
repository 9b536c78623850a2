import { callerOf } from '../../../common/ids';
import type { GraphRef } from '../../../graph/model/types';
import type { Vocabulary } from '../../../jobs/learning/vocabulary';
import { enqueueJobs } from '../../../storage/jobs';
import { keyOf } from '../../../storage/key-of';
import type { Storage } from '../../../storage/storage';
import type { Db } from '../../../storage/tables';
import type { MemoryRef } from '../../memory-ref';
import type { DocumentRow } from '../document-tables';

/** A job needs a session for its events and its tokens, and an agent-wide document has none. */
const AGENT_WIDE_SESSION = '~documents';

export const NOBODY = { userId: null, name: null };

/** Where and how a document is read into the graph. */
export interface Learning {
  memory: MemoryRef;
  graph: GraphRef;
  exclusiveRelations: string[];
  vocabulary: Vocabulary;
}

/** It holds none of the text, so `forget` has no copy to find. */
export interface ReadingJob extends Learning {
  document: DocumentRow;
  /** Of the first passage to read. */
  place: number;
}

/** A document has one job at a time, which queues the next, so that a long one holds up no turn's learning. */
export function queueReading(
  storage: Storage,
  tx: Db,
  document: DocumentRow,
  { memory, graph, exclusiveRelations, vocabulary }: Learning,
  place: number,
): Promise<void> {
  const { agent_id: agentId, session_id, user_id, added_by, run_id: runId } = document;
  const caller = callerOf(session_id ?? (user_id === null ? AGENT_WIDE_SESSION : null), user_id ?? added_by);
  const queue = keyOf('graph', agentId, graph.layer.userId, graph.layer.sessionId);
  // Tokens are counted for the holder, and with no user that can only be the session.
  const scope = caller.userId === null ? 'session' : memory.scope;
  const payload: ReadingJob = { memory: { ...memory, scope }, graph, exclusiveRelations, vocabulary, document, place };
  return enqueueJobs(storage, tx, [
    { kind: 'extraction', queue, agentId, ownerId: agentId, ...caller, runId, payload },
  ]);
}
