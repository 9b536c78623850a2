import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { NodeAPI } from 'node-red';
import { exportText } from '../../lib/actions/export-memory';
import { deleteStoredAgent } from '../../lib/actions/forget-memory';
import { importMemory, previewImport } from '../../lib/actions/import-memory';
import { exportedSubjectOf, forgetNamed } from '../../lib/actions/lifecycle-actions';
import { earlierWritesEnded } from '../../lib/agent/pending-writes';
import { parseSessionId, parseUserId } from '../../lib/common/ids';
import { jsonPieces } from '../../lib/common/json-pieces';
import { deployment } from '../deployment';
import { agentOf, type Route, type RouteCall, RouteError } from './route';

/** A disabled or broken agent is not deleted: its memory waits for it. */
function isInFlows(RED: NodeAPI, agentId: string): boolean {
  let found = [...deployment.agents.values()].some(({ settings }) => settings.memory.agentId === agentId);
  const ids = new Set<string>();
  const agentIds: string[] = [];
  RED.nodes.eachNode((node) => {
    ids.add(node.id);
    const named = 'agentId' in node && String(node.agentId).trim();
    if (node.type === 'agent' && named) found ||= named === agentId;
    else if (node.type === 'agent') agentIds.push(node.id);
  });
  // Inside a subflow, the id starts with that of the instance.
  const isInInstance = (id: string): boolean => agentId.endsWith(`-${id}`) && ids.has(agentId.split('-')[0] ?? '');
  return found || agentIds.some((id) => id === agentId || isInInstance(id));
}

async function download({ request, response }: RouteCall): Promise<void> {
  const pieces = exportText(agentOf(request), exportedSubjectOf({ ...request.query }));
  // Until the first piece is there, a failure can still be answered as one.
  const first = await pieces.next();
  response.attachment('agent-memory.json').write(first.value);
  await pipeline(Readable.from(pieces, { highWaterMark: 1 }), response);
}

function upload({ request }: RouteCall): Promise<unknown> {
  const agent = agentOf(request);
  // Node-RED has read a JSON body already, up to its own limit. Any other type is streamed, at any size.
  if (request.is('urlencoded')) {
    throw new RouteError(415, 'invalid-input', 'Send the export with the content type application/octet-stream.');
  }
  const { preview, ...ids } = request.query;
  const userId = parseUserId('The user id', ids.userId);
  const sessionId = parseSessionId(ids.sessionId, userId);
  const content = request.readableEnded ? jsonPieces('The export', request.body) : request;
  const whose = { givenIds: () => ({ sessionId, userId }) };
  const isPreview = preview !== undefined && preview !== 'false';
  return isPreview ? previewImport(agent, content, whose) : importMemory(agent, content, undefined, whose);
}

export const LIFECYCLE_ROUTES: Route[] = [
  { method: 'get', path: 'agents/:nodeId/export', permission: 'view', handle: download },
  { method: 'post', path: 'agents/:nodeId/import', permission: 'write', handle: upload },
  {
    method: 'post',
    path: 'agents/:nodeId/forget',
    permission: 'write',
    async handle({ request }) {
      const agents: string[] = [];
      const counts = await forgetNamed(agentOf(request), request.body, { onErased: (name) => agents.push(name) });
      return { ...counts, agents };
    },
  },
  {
    method: 'get',
    path: 'agents/:nodeId/stored-agents',
    permission: 'view',
    async handle({ RED, request }) {
      const stored = await agentOf(request).client.call('listStoredAgents', {});
      return stored.map((agent) => ({ ...agent, deployed: isInFlows(RED, agent.agentId) }));
    },
  },
  {
    method: 'delete',
    path: 'agents/:nodeId/stored-agents/:agentId',
    permission: 'write',
    async handle({ RED, request }) {
      await earlierWritesEnded(agentOf(request), 'import');
      const [agent, agentId = ''] = [agentOf(request), request.params.agentId];
      if (!isInFlows(RED, agentId)) return deleteStoredAgent(agent, agentId);
      throw new RouteError(409, 'in-use', 'An agent in the flows has this memory. Delete that agent and deploy first.');
    },
  },
];
