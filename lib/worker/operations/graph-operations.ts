import { headOf } from '../../common/text';
import { deleteNamedEntity, editGraph } from '../../graph/edit/edit-graph';
import { graphBlock, relatedGraph } from '../../graph/select/graph-block';
import { answerQuery, findMatches } from '../../graph/query/answer-query';
import { listLayers } from '../../graph/store/layers';
import type { Merge } from '../../graph/merge/merge-graph';
import { mergeInSteps } from '../../graph/merge/merge-in-steps';
import { readEntityPage, readNotePage, readRelationshipPage } from '../../graph/view/read-graph';
import { undoEdit } from '../../graph/edit/undo';
import { entityDetail, relationshipDetail } from '../../graph/view/view-details';
import { searchEntities, viewGraph } from '../../graph/view/view-graph';
import { listNotes, noteDetail } from '../../graph/view/view-notes';
import type { SourceDetail } from '../../graph/view/view-types';
import { readTurns } from '../../memory/history/history';
import type { MemoryRef } from '../../memory/memory-ref';
import type { Storage } from '../../storage/storage';

const SHOWN_MESSAGE_CHARS = 400;

type WithMemory<Read extends (storage: Storage, request: never) => unknown> = Parameters<Read>[1] & {
  memory: MemoryRef;
};

/** Only the agent's own turns: a write share gives its owner the graph, not the peer's conversations. */
async function withMessages<Detail extends { sources: SourceDetail[] }>(
  { db }: Storage,
  memory: MemoryRef,
  detail: Detail | null,
): Promise<Detail | null> {
  if (!detail) return null;
  const runIds = detail.sources.flatMap(({ agentId, runId }) => (agentId === memory.agentId && runId) || []);
  const turns = await readTurns(db, memory, runIds);
  const own = db.selectFrom('_am_documents').select(['run_id', 'name']).where('agent_id', '=', memory.agentId);
  const documents = runIds.length > turns.length ? await own.where('run_id', 'in', runIds).execute() : [];
  const sources = detail.sources.map((source) => {
    const document = documents.find((row) => row.run_id === source.runId);
    if (document) return { ...source, document: document.name };
    const first = turns.find(({ runId }) => runId === source.runId)?.events[0];
    return first && 'text' in first.content
      ? { ...source, message: headOf(first.content.text, SHOWN_MESSAGE_CHARS) }
      : source;
  });
  return { ...detail, sources };
}

export const graphOperations = {
  graphBlock,
  findMatches,
  answerQuery,
  relatedGraph,
  readEntityPage,
  readNotePage,
  readRelationshipPage,
  listLayers,
  viewGraph,
  searchEntities,
  listNotes,
  editGraph,
  undoEdit,
  deleteNamedEntity,

  /** A flow's items come as JSON, which crosses threads far faster than a large object does. */
  mergeItems: (storage: Storage, { json, ...merge }: Omit<Merge, 'items'> & { json: string; unread?: string[] }) =>
    mergeInSteps(storage, { unread: [], ...merge, lists: JSON.parse(json) as Record<string, unknown> }),

  entityDetail: async (storage: Storage, request: WithMemory<typeof entityDetail>) =>
    withMessages(storage, request.memory, await entityDetail(storage, request)),

  noteDetail: async (storage: Storage, request: WithMemory<typeof noteDetail>) =>
    withMessages(storage, request.memory, await noteDetail(storage, request)),

  relationshipDetail: async (storage: Storage, request: WithMemory<typeof relationshipDetail>) =>
    withMessages(storage, request.memory, await relationshipDetail(storage, request)),
};
