import type { Request } from 'express';
import type { Agent } from '../../lib/agent/agent';
import { parseId, parseStoredSessionId } from '../../lib/common/ids';
import { stringifyChecked } from '../../lib/common/json';
import { LIMITS } from '../../lib/common/limits';
import { validator } from '../../lib/common/validator';
import type { GraphRef } from '../../lib/graph/model/types';
import type { GraphEdit } from '../../lib/graph/view/view-types';
import { agentOf, type Route, RouteError } from './route';

const FAILED_JOBS = 100;
const TEXT = { type: 'string', maxLength: 1_000 };
const OPTIONAL_TEXT = { ...TEXT, type: ['string', 'null'] };
const OPTIONAL_ID = { ...OPTIONAL_TEXT, minLength: 1, maxLength: LIMITS.nameChars };
const ID = { type: 'string', pattern: '^[0-9a-z]{1,200}$' };

const readQuery = validator<Partial<Record<'ended' | 'around' | 'page' | 'q' | 'search', string>>>({
  type: 'object',
  properties: {
    ended: { enum: ['true', 'false'] },
    around: { type: 'string', pattern: '^([0-9a-z]{1,200}(,|$)){0,30}$' },
    page: { type: 'string', pattern: '^\\d{1,6}$' },
    q: TEXT,
    search: TEXT,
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
  reading('graph', ({ client }, graph, { ended, around = '' }) =>
    client.call('viewGraph', { graph, ended: ended === 'true', around: around.split(',').filter(Boolean) }),
  ),
  reading('graph/layers', ({ client }, { agentId }, { search = '' }) => client.call('listLayers', { agentId, search })),
  reading('graph/search', ({ client }, graph, { q = '' }) => client.call('searchEntities', { graph, text: q })),
  reading('graph/entities/:id', ({ client, settings: { memory } }, graph, { ended, page = '0' }, id) =>
    client.call('entityDetail', { memory, graph, id, ended: ended === 'true', page: Number(page) }),
  ),
  reading('graph/relationships/:id', ({ client, settings: { memory } }, graph, _query, id) =>
    client.call('relationshipDetail', { memory, graph, id }),
  ),
  reading('jobs', async ({ client }, { agentId }) => {
    const { pending, failed } = await client.call('countJobs', { agentId });
    return { pending, failed, jobs: await client.call('listFailedJobs', { agentId, limit: FAILED_JOBS }) };
  }),
  writing('graph/edits', (agent, body) => {
    const { exclusiveRelations, memory } = agent.settings;
    const { edit } = readEdit(body, 'body');
    // The properties have their own limit, but bottomless JSON could not even be sent to the worker.
    stringifyChecked('The edit', edit, 1);
    return agent.client.call('editGraph', {
      graph: layerOf(agent, body),
      edit,
      exclusiveRelations,
      redactSecrets: memory.redactSecrets,
    });
  }),
  writing('graph/undo', ({ client, settings }, body) =>
    client.call('undoEdit', { agentId: settings.memory.agentId, token: readUndo(body, 'body').undo }),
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
