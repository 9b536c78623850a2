import { type Action, type ActionRequest, conversationOf, COUNT } from '../../actions/action-request';
import { admittedConversation } from '../../agent/agent-handle';
import { meaningFor } from '../../agent/prompt/meaning';
import { AgentError, toAgentError } from '../../common/agent-error';
import { groupOfSession } from '../../common/ids';
import { checkLength, formatCount, LIMITS } from '../../common/limits';
import { validator } from '../../common/validator';
import { AGENT_WIDE, holderOf } from '../audience';
import { type Addition, addDocument, deleteDocument } from './change-documents';
import { ownersReadBy } from './document-owner';
import type { AddedDocument } from './document-views';
import { parseDocumentName, parseDocuments } from './given-documents';

const FOUND = { usual: 5, most: 200 };
const NAMED_FAILURES = 5;

const checkName = validator<{ name: unknown }>({ type: 'object', required: ['name'] });
const checkSearch = validator<{ query: string | number; limit?: number | string }>({
  type: 'object',
  required: ['query'],
  properties: { query: { type: ['string', 'number'] }, limit: COUNT },
});

/** Only a message with no ids at all means the agent-wide documents. */
export function whoseDocuments(
  request: Pick<ActionRequest, 'agent' | 'givenIds'>,
): Pick<Addition, 'owner' | 'addedBy'> {
  const { sessionId, userId } = request.givenIds();
  if (userId !== null && groupOfSession(sessionId) === null)
    return { owner: { sessionId: null, userId }, addedBy: null };
  if (sessionId === null) return { owner: AGENT_WIDE, addedBy: null };
  holderOf(admittedConversation(request.agent, { sessionId, userId }).audience);
  return { owner: { sessionId, userId: null }, addedBy: userId };
}

function listFailure(failures: AgentError[], total: number): AgentError {
  const causes = failures.slice(0, NAMED_FAILURES).map(({ message }) => message);
  const count = `${formatCount(failures.length)} of ${formatCount(total)} documents could not be added`;
  const others = failures.length < total ? '; the others were' : '';
  return new AgentError(failures[0]?.code ?? 'invalid-input', `${count}${others}. ${causes.join(' ')}`);
}

export const documentActions = {
  async 'documents.add'(request) {
    const { agent, payload, filename, learn = false, onProgress } = request;
    const documents = parseDocuments(payload, filename);
    const addition = { ...whoseDocuments(request), learn, onProgress };
    const added: AddedDocument[] = [];
    const failures: AgentError[] = [];
    for (const document of documents) {
      try {
        added.push(await addDocument(agent, document, addition));
      } catch (thrown) {
        const error = toAgentError(thrown);
        // Only a file's own fault leaves the others worth trying.
        if (!Array.isArray(payload) || !['invalid-input', 'limit-exceeded'].includes(error.code)) throw error;
        failures.push(error);
      }
    }
    for (const warning of added.flatMap(({ warnings = [] }) => warnings)) agent.warn(warning);
    if (failures.length > 0) throw listFailure(failures, documents.length);
    return Array.isArray(payload) ? added : added[0];
  },

  'documents.list'(request) {
    const { client, settings } = request.agent;
    return client.call('listDocuments', { agentId: settings.memory.agentId, owner: whoseDocuments(request).owner });
  },

  'documents.delete'(request) {
    const { agent, payload } = request;
    const name = parseDocumentName('payload.name', typeof payload === 'string' ? payload : checkName(payload).name);
    return deleteDocument(agent, whoseDocuments(request).owner, name);
  },

  async 'documents.search'(request) {
    const { agent, payload } = request;
    const search = checkSearch(typeof payload === 'string' ? { query: payload } : payload);
    const [query, limit] = [String(search.query), Math.min(Number(search.limit ?? FOUND.usual), FOUND.most)];
    checkLength('The query', query, LIMITS.messageChars);
    const asker = conversationOf(request);
    const meaning = await meaningFor(agent, { ...asker, query, sources: ['documents'] }, (text) => agent.warn(text));
    const whose = { agentId: asker.memory.agentId, owners: ownersReadBy(asker.audience) };
    const found = await agent.client.call('searchDocuments', { ...whose, query, meaning, limit });
    return found.map(({ name, text, heading, page, url, score }) => ({ name, text, heading, page, url, score }));
  },
} satisfies Record<string, Action>;
