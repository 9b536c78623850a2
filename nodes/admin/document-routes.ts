import type { Request } from 'express';
import { embeddingFor } from '../../lib/agent/prompt/meaning';
import { parseId, parseStoredSessionId, parseUserId, sessionOfGroup } from '../../lib/common/ids';
import { validator } from '../../lib/common/validator';
import { addDocument, deleteDocument } from '../../lib/memory/documents/change-documents';
import { whoseDocuments } from '../../lib/memory/documents/document-actions';
import { parseDocumentName } from '../../lib/memory/documents/given-documents';
import { checkFileSize } from '../../lib/memory/documents/read/refusals';
import type { Progress } from '../../lib/worker/protocol';
import { pageQueryOf } from './browse-query';
import { agentOf, type Route, type RouteCall, RouteError } from './route';

const PROGRESS_EVERY_MS = 200;

type Named = Partial<Record<'name' | 'userId' | 'groupId' | 'sessionId', unknown>>;

const readNamed = validator<Named>({ type: 'object', required: ['name'] });
const readUpload = validator<Named & { learn?: string; ticket?: string }>({
  type: 'object',
  required: ['name'],
  properties: { learn: { enum: ['true', 'false'] }, ticket: { type: 'string', maxLength: 64 } },
});

function whoseIn(request: Request, named: Named): ReturnType<typeof whoseDocuments> {
  const groupId = parseId('The group id', named.groupId);
  const sessionId = groupId === null ? parseStoredSessionId(named.sessionId) : sessionOfGroup(groupId);
  const ids = { sessionId, userId: parseUserId('The user id', named.userId) };
  return whoseDocuments({ agent: agentOf(request), givenIds: () => ids });
}

/** Node-RED reads only JSON and forms itself, so its own limit on a body does not apply. */
async function bodyOf(request: Request, name: string): Promise<Buffer> {
  if (request.is(['json', 'urlencoded', 'multipart'])) {
    throw new RouteError(415, 'invalid-input', 'Send the file itself, with the content type application/octet-stream.');
  }
  checkFileSize(name, Number(request.headers['content-length'] ?? 0));
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    checkFileSize(name, (bytes += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function upload({ RED, request }: RouteCall): Promise<unknown> {
  const query = readUpload(request.query, 'query');
  const [name, whose] = [parseDocumentName('query.name', query.name), whoseIn(request, query)];
  let toldAt = 0;
  // This reaches every open editor, whatever its permissions, so it holds only the sender's ticket and counts.
  const onProgress = (progress: Progress): void => {
    if (!query.ticket || performance.now() - toldAt < PROGRESS_EVERY_MS) return;
    toldAt = performance.now();
    RED.comms.publish('agent-memory/adding', { ticket: query.ticket, ...progress }, false);
  };
  const file = { name, content: await bodyOf(request, name), type: request.headers['content-type'] };
  return addDocument(agentOf(request), file, { ...whose, learn: query.learn === 'true', onProgress });
}

export const DOCUMENT_ROUTES: Route[] = [
  {
    method: 'get',
    path: 'agents/:nodeId/documents',
    permission: 'view',
    handle({ request }) {
      const { client, settings } = agentOf(request);
      return client.call('browseDocuments', { agentId: settings.memory.agentId, ...pageQueryOf(request) });
    },
  },
  { method: 'post', path: 'agents/:nodeId/documents', permission: 'write', handle: upload },
  {
    method: 'delete',
    path: 'agents/:nodeId/documents',
    permission: 'write',
    async handle({ request }) {
      const body = readNamed(request.body, 'body');
      const name = parseDocumentName('body.name', body.name);
      return { deleted: await deleteDocument(agentOf(request), whoseIn(request, body).owner, name) };
    },
  },
  {
    method: 'get',
    path: 'agents/:nodeId/documents/:documentId/passages',
    permission: 'view',
    handle({ request }) {
      const { client, settings } = agentOf(request);
      const named = { agentId: settings.memory.agentId, documentId: request.params.documentId ?? '' };
      return client.call('browsePassages', { ...named, ...pageQueryOf(request) });
    },
  },
  {
    method: 'get',
    path: 'agents/:nodeId/passages',
    permission: 'view',
    async handle({ request }) {
      const agent = agentOf(request);
      const { search: query, limit } = pageQueryOf(request);
      const meaning = await embeddingFor(agent, query);
      const search = { agentId: agent.settings.memory.agentId, query, meaning, limit };
      return { items: await agent.client.call('searchEveryonesDocuments', search), next: null };
    },
  },
];
