import { text } from 'node:stream/consumers';
import { admittedConversation } from '../agent/agent-handle';
import { AgentError } from '../common/agent-error';
import { compareText } from '../common/collections';
import { callerOf } from '../common/ids';
import { jsonPieces } from '../common/json-pieces';
import { validator } from '../common/validator';
import { parseEntityName } from '../graph/model/parse-fields';
import { hasItemLists, ITEM_LISTS } from '../graph/model/parse-items';
import type { GraphRef } from '../graph/model/types';
import { askGraphs } from '../graph/query/ask-graphs';
import { parseGraphQuery } from '../graph/query/graph-query';
import { AGENT_WIDE, type Layer } from '../memory/audience';
import { type Action, type ActionRequest, optionalArguments } from './action-request';

const getArguments = optionalArguments<{ history: boolean }>({ history: { type: 'boolean' } });
const checkName = validator<{ name: string | number }>({
  type: 'object',
  required: ['name'],
  properties: { name: { type: ['string', 'number'] } },
});

/** The layer that a turn with these ids would use; with no ids, the agent-wide one. */
function graphOf({ agent, givenIds, caller }: ActionRequest, writes = false): GraphRef {
  const { graphScope, memory } = agent.settings;
  const { sessionId, userId } = givenIds();
  // A mistyped session setting must not put one session's facts before everyone.
  const asker = graphScope === 'session' ? caller() : callerOf(sessionId, userId);
  const layer =
    sessionId === null && userId === null ? AGENT_WIDE : admittedConversation(agent, asker).audience.graph.writes;
  if (layer || !writes) return { agentId: memory.agentId, layer: layer ?? AGENT_WIDE };
  throw new AgentError(
    'user-required',
    'This graph has a layer for each user, but the message has a session and no user id. Set msg.userId, or send neither id to change the agent-wide layer.',
  );
}

/** Actions on one layer keep their order. A user's query does not wait for what a flow is loading for everyone. */
export function graphLineOf(name: string, request: ActionRequest): Layer {
  const { layer } = graphOf(request);
  const { userId, sessionId } = name === 'graph.query' && layer === AGENT_WIDE ? request.givenIds() : layer;
  return { userId, sessionId };
}

let lastMergeMs = 0;

/** Time decides which of two statements is newer, so no two merges share one. */
function mergeTime(): string {
  lastMergeMs = Date.now() > lastMergeMs || Date.now() < lastMergeMs - 1_000 ? Date.now() : lastMergeMs + 1;
  return new Date(lastMergeMs).toISOString();
}

async function allPages<Item extends { id: string }>(read: (after: string) => Promise<Item[]>): Promise<Item[]> {
  const items: Item[] = [];
  for (let page = await read(''); page.length > 0; page = await read(items.at(-1)?.id ?? '')) items.push(...page);
  return items;
}

export const graphActions = {
  async 'graph.get'(request) {
    const { client } = request.agent;
    const [graph, { history = false }] = [graphOf(request), getArguments(request.payload)];
    // Relationships first: an entity that arrives in between then leaves none without its ends.
    const relationships = await allPages((after) => client.call('readRelationshipPage', { graph, after, history }));
    const entities = await allPages((after) => client.call('readEntityPage', { graph, after }));
    const ids = request.givenIds();
    const asker = ids.userId === null && ids.sessionId === null ? null : ids;
    const notes = await allPages((after) => client.call('readNotePage', { graph, after, asker }));
    return {
      entities,
      relationships,
      notes: notes.sort((a, b) => compareText(a.time ?? a.statedAt, b.time ?? b.statedAt)),
    };
  },

  async 'graph.query'(request) {
    const { agent, payload } = request;
    const { sessionId, userId } = request.givenIds();
    const caller = sessionId === null && userId === null ? callerOf(null, null) : request.caller();
    const { audience, memory } = admittedConversation(agent, caller);
    const reads = sessionId === null && userId === null ? [AGENT_WIDE] : audience.graph.reads;
    const own = { memory, audience: { ...audience, graph: { ...audience.graph, reads } } };
    // An Inject node's timestamp asks for everything.
    const query = parseGraphQuery(typeof payload === 'number' ? {} : payload || {});
    const { total, entities, relationships, notes } = await askGraphs(agent, query, {
      caller,
      own,
      warn: (message) => agent.warn(message),
    });
    return { total, entities, relationships, notes };
  },

  async 'graph.merge'(request) {
    const { agent, payload } = request;
    if (!hasItemLists(payload)) {
      throw new AgentError(
        'invalid-input',
        `payload must be an object with at least one of: ${ITEM_LISTS.join(', ')}.`,
      );
    }
    const { memory, exclusiveRelations } = agent.settings;
    const { sessionId, userId } = request.givenIds();
    const lists = Object.fromEntries(ITEM_LISTS.map((list) => [list, payload[list]]));
    return agent.client.call('mergeItems', {
      graph: graphOf(request, true),
      speaker: { userId, name: null },
      source: { agentId: memory.agentId, runId: null, sessionId, userId, time: mergeTime() },
      json: await text(jsonPieces('payload', lists)),
      unread: Object.keys(payload).filter((key) => !Object.hasOwn(lists, key)),
      exclusiveRelations,
      redactSecrets: memory.redactSecrets,
    });
  },

  'graph.delete': (request) =>
    request.agent.client.call('deleteNamedEntity', {
      graph: graphOf(request, true),
      name: parseEntityName('payload.name', checkName(request.payload).name),
    }),
} satisfies Record<string, Action>;
