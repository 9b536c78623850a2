import type { Request } from 'express';
import type { Agent } from '../../lib/agent/agent';
import { parseId, parseStoredSessionId } from '../../lib/common/ids';
import { stringifyChecked } from '../../lib/common/json';
import { LIMITS } from '../../lib/common/limits';
import { validator } from '../../lib/common/validator';
import { makeEdit, turnEdit } from '../../lib/graph/edit/edit-history';
import { type GraphRef, NOTE_KINDS, type NoteItem } from '../../lib/graph/model/types';
import { parseWhen } from '../../lib/graph/model/when';
import type { DetailRequest } from '../../lib/graph/view/view-details';
import type { EntityMatches, GraphEdit } from '../../lib/graph/view/view-types';
import type { MemoryRef } from '../../lib/memory/memory-ref';
import { agentOf, type Route, RouteError } from './route';

const FAILED_JOBS = 100;
const TEXT = { type: 'string', maxLength: 1_000 };
const OPTIONAL_TEXT = { ...TEXT, type: ['string', 'null'] };
const OPTIONAL_ID = { ...OPTIONAL_TEXT, minLength: 1, maxLength: LIMITS.nameChars };
const ID = { type: 'string', pattern: '^[0-9a-z]{1,200}$' };
const PAGE = { type: 'string', pattern: '^\\d{1,6}$' };

const readQuery = validator<
  Partial<
    Record<'ended' | 'at' | 'around' | 'page' | 'sourcePage' | 'q' | 'search' | 'entity', string> & {
      kind: NoteItem['kind'];
    }
  >
>({
  type: 'object',
  properties: {
    ended: { enum: ['true', 'false'] },
    at: TEXT,
    around: { type: 'string', pattern: '^([0-9a-z]{1,200}(:[1-9]\\d{0,2})?(,|$)){0,30}$' },
    page: PAGE,
    sourcePage: PAGE,
    q: TEXT,
    search: TEXT,
    entity: ID,
    kind: { enum: NOTE_KINDS },
  },
});

const EDIT_FIELDS: Record<GraphEdit['action'], string[]> = {
  saveEntity: ['name'],
  deleteEntity: ['id'],
  mergeEntities: ['id', 'intoId'],
  saveRelationship: ['sourceId', 'type', 'targetId', 'ended'],
  deleteRelationship: ['id'],
  saveNote: ['kind', 'text'],
  deleteNote: ['id'],
};

const readEdit = validator<{ edit: GraphEdit }>({
  type: 'object',
  required: ['edit'],
  properties: {
    edit: {
      type: 'object',
      required: ['action'],
      properties: {
        action: { enum: Object.keys(EDIT_FIELDS) },
        id: ID,
        intoId: ID,
        sourceId: ID,
        targetId: ID,
        name: { type: 'string' },
        type: { type: 'string' },
        aliases: { type: 'array' },
        properties: { type: 'object' },
        ended: { type: 'boolean' },
        qualifier: { type: 'string' },
        key: { type: 'string' },
        validFrom: OPTIONAL_TEXT,
        validTo: OPTIONAL_TEXT,
        wisher: { type: 'object', properties: { userId: OPTIONAL_ID, sessionId: OPTIONAL_ID } },
      },
      allOf: Object.entries(EDIT_FIELDS).map(([action, required]) => ({
        if: { properties: { action: { not: { const: action } } } },
        else: { required },
      })),
    },
  },
});
const readUndo = validator<{ undo: string }>({ type: 'object', required: ['undo'], properties: { undo: TEXT } });
const readJob = validator<{ id?: string }>({ type: 'object', properties: { id: TEXT } });

function layerOf({ settings }: Agent, ids: { userId?: unknown; sessionId?: unknown }): GraphRef {
  const layer = { userId: parseId('The user id', ids.userId), sessionId: parseStoredSessionId(ids.sessionId) };
  return { agentId: settings.memory.agentId, layer };
}

type Query = ReturnType<typeof readQuery>;

function momentOf({ at, ended }: Query): string {
  if (at) return parseWhen('query.at', at);
  return ended === 'true' ? 'any' : 'now';
}

function findEntities({ client }: Agent, graph: GraphRef, { q = '', page = '0' }: Query): Promise<EntityMatches> {
  return client.call('searchEntities', { graph, text: q, page: Number(page) });
}

function detailOf(
  { settings }: Agent,
  graph: GraphRef,
  query: Query,
  id: string,
): DetailRequest & { memory: MemoryRef } {
  return { memory: settings.memory, graph, id, sourcePage: Number(query.sourcePage ?? 0) };
}

function reading(
  path: string,
  read: (agent: Agent, graph: GraphRef, query: Query, id: string) => Promise<unknown>,
): Route {
  return {
    method: 'get',
    path: `agents/:nodeId/${path}`,
    permission: 'view',
    async handle({ request }) {
      const agent = agentOf(request);
      const found = await read(
        agent,
        layerOf(agent, request.query),
        readQuery(request.query, 'query'),
        request.params.id ?? '',
      );
      if (found === null) throw new RouteError(404, 'not-found', 'That is no longer in this graph.');
      return found;
    },
  };
}

function writing(path: string, write: (agent: Agent, body: Request['body']) => Promise<unknown>): Route {
  return {
    method: 'post',
    path: `agents/:nodeId/${path}`,
    permission: 'write',
    handle: ({ request }) => write(agentOf(request), request.body),
  };
}

export const GRAPH_ROUTES: Route[] = [
  reading('graph', ({ client }, graph, query) => {
    const asked = (query.around ?? '')
      .split(',')
      .filter(Boolean)
      .map((part) => part.split(':'));
    const around = asked.map(([id = '', pages = '1']) => ({ id, pages: Number(pages) }));
    return client.call('viewGraph', { graph, moment: momentOf(query), around });
  }),
  reading('graph/layers', ({ client }, { agentId }, { search = '', page = '0' }) =>
    client.call('listLayers', { agentId, search, page: Number(page) }),
  ),
  reading('graph/search', async (agent, graph, query) => (await findEntities(agent, graph, query)).entities),
  reading('graph/matches', findEntities),
  reading('graph/entities/:id', (agent, graph, query, id) =>
    agent.client.call('entityDetail', {
      ...detailOf(agent, graph, query, id),
      moment: momentOf(query),
      page: Number(query.page ?? 0),
    }),
  ),
  reading('graph/notes', ({ client }, graph, { kind, q = '', entity, at, page = '0' }) =>
    client.call('listNotes', {
      graph,
      kind,
      text: q,
      entityId: entity,
      at: at ? parseWhen('query.at', at) : undefined,
      page: Number(page),
    }),
  ),
  reading('graph/notes/:id', (agent, graph, query, id) =>
    agent.client.call('noteDetail', detailOf(agent, graph, query, id)),
  ),
  reading('graph/relationships/:id', (agent, graph, query, id) =>
    agent.client.call('relationshipDetail', detailOf(agent, graph, query, id)),
  ),
  reading('jobs', async ({ client }, { agentId }) => {
    const { pending, failed } = await client.call('countJobs', { agentId });
    return { pending, failed, jobs: await client.call('listFailedJobs', { agentId, limit: FAILED_JOBS }) };
  }),
  writing('graph/edits', (agent, body) => {
    const { edit } = readEdit(body, 'body');
    // The properties have their own limit, but bottomless JSON could not even be sent to the worker.
    stringifyChecked('The edit', edit, 1);
    return makeEdit(agent, layerOf(agent, body), edit);
  }),
  ...(['undo', 'redo'] as const).map((way) =>
    writing(`graph/${way}`, (agent, body) => turnEdit(agent, readUndo(body, 'body').undo, way)),
  ),
  writing('jobs/retry', async (agent, body) => {
    const retried = await agent.client.call('retryJobs', {
      agentId: agent.settings.memory.agentId,
      jobId: readJob(body, 'body').id,
    });
    // A job may be a peer's, which writes to this graph.
    for (const other of agent.neighbours()) other.wake();
    return { retried };
  }),
];
