import { webcrypto } from 'node:crypto';
import type { AgentHandle } from '../../agent/agent-handle';
import { AgentError } from '../../common/agent-error';
import { groupOfSession } from '../../common/ids';
import { inLine } from '../../common/in-line';
import { maskSecrets } from '../../common/secrets';
import { vocabularyOf } from '../../jobs/learning/vocabulary';
import { keyOf } from '../../storage/key-of';
import type { Progress } from '../../worker/protocol';
import { graphScopeOf } from '../audience';
import { type DocumentOwner, scopeOf } from './document-owner';
import type { AddedDocument } from './document-views';
import type { Keeper } from './drop-documents';
import type { Learning } from './learn/reading-job';
import { claimedType, type DocumentFile } from './read/document-types';
import { readDocument } from './read/read-document';
import { checkFileSize } from './read/refusals';

export interface GivenDocument extends DocumentFile {
  url?: string | null;
}

export interface Addition {
  owner: DocumentOwner;
  /** The member who gives it to a group. */
  addedBy: string | null;
  learn: boolean;
  onProgress?: (progress: Progress) => void;
}

function keeperOf({ settings }: AgentHandle): Keeper {
  return { agentId: settings.memory.agentId, exclusiveRelations: settings.exclusiveRelations };
}

/** A private document is learnt only into a layer that nobody else reads. */
function learningFor({ settings }: AgentHandle, layer: DocumentOwner): Learning {
  const { memory, graphEnabled, exclusiveRelations } = settings;
  const graphScope = graphScopeOf({ scope: memory.scope, graphScope: settings.graphScope });
  if (!graphEnabled) {
    throw new AgentError('invalid-config', "This agent's graph is off. Switch it on, or add documents without learn.");
  }
  const isSessions = layer.sessionId !== null && groupOfSession(layer.sessionId) === null;
  const needed = layer.userId !== null ? 'user' : isSessions ? 'session' : graphScope;
  if (needed !== graphScope) {
    throw new AgentError(
      'invalid-config',
      `The document is one ${needed}'s, but the graph has no layer for each ${needed}. Set graphScope to "${needed}", or add it without learn.`,
    );
  }
  return { memory, graph: { agentId: memory.agentId, layer }, exclusiveRelations, vocabulary: vocabularyOf(settings) };
}

function asStored({ settings }: AgentHandle, text: string): string {
  return settings.memory.redactSecrets ? maskSecrets(text) : text;
}

/** Changes to one name keep their order, and a slow file holds up no other. */
function inTurn<Result>(
  agent: AgentHandle,
  owner: DocumentOwner,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  return inLine(keyOf(String(agent.client.id), scopeOf(agent.settings.memory.agentId, owner), name), work);
}

async function hashOf(file: GivenDocument): Promise<string> {
  const { content, type, url, redactSecrets } = file;
  // This digest is made off the event loop.
  const digest = await webcrypto.subtle.digest('SHA-256', typeof content === 'string' ? Buffer.from(content) : content);
  const charset = type?.split(';')[1] ?? null;
  return keyOf(Buffer.from(digest).toString('hex'), claimedType(file), charset, url ?? null, String(redactSecrets));
}

/** Adds the document, or replaces the one of its name. If that fails, the one before stays as it was. */
export async function addDocument(
  agent: AgentHandle,
  given: GivenDocument,
  addition: Addition,
): Promise<AddedDocument> {
  const { client, settings } = agent;
  const { owner, addedBy, onProgress } = addition;
  const [name, url] = [asStored(agent, given.name), given.url ? asStored(agent, given.url) : null];
  const file = { ...given, name, url, redactSecrets: settings.memory.redactSecrets };
  const bytes = Buffer.byteLength(file.content);
  checkFileSize(name, bytes);
  const [keeper, learning] = [keeperOf(agent), addition.learn ? learningFor(agent, owner) : null];

  async function add(): Promise<AddedDocument> {
    const described = { name, url, bytes, hash: await hashOf(file), owner, addedBy, learning };
    const version = await client.call('beginDocument', { ...keeper, ...described });
    if (version.state === 'live') return { name, passages: version.passages, changed: false };
    try {
      const onPage = (done: number, total: number): void => onProgress?.({ step: 'reading', done, total });
      const document = await readDocument(file, { onPage });
      const passages = await client.call('finishDocument', { ...keeper, version, document, learning }, onProgress);
      const { warnings } = document;
      return { name, passages, changed: true, ...(warnings.length > 0 && { warnings }) };
    } catch (error) {
      // If the database is what failed, a later change removes what is left.
      await client.call('deleteVersion', { ...keeper, id: version.id, state: 'staged' }).catch(() => {});
      throw error;
    }
  }
  const added = await inTurn(agent, owner, name, add);
  if (learning) agent.wake();
  return added;
}

/** Returns whether there was one. */
export function deleteDocument(agent: AgentHandle, owner: DocumentOwner, givenName: string): Promise<boolean> {
  const name = asStored(agent, givenName);
  return inTurn(agent, owner, name, () => agent.client.call('deleteDocument', { ...keeperOf(agent), owner, name }));
}
