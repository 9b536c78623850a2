import { messageOf } from '../../common/agent-error';
import { sharedOwners } from '../../deployment/graph-access';
import { type Audience, readsGroups } from '../../memory/audience';
import { sharedDocumentBlocks } from '../../memory/documents/agent-documents';
import type { MemoryBlock, SourceName } from '../../memory/memory-block';
import type { MemoryQuery, Outdating, SourceQuery } from '../../memory/memory-source';
import type { TurnMemory } from '../../worker/operations/load-memory';
import { type AgentHandle, conversationWith, type Warn } from '../agent-handle';
import type { TurnMessage } from '../turn/turn-types';
import { embeddingFor, rerankingFor } from './meaning';

type Question = Pick<TurnMessage, 'text' | 'caller' | 'userName'>;

const RERANKED_SOURCES: SourceName[] = ['recall', 'documents'];

export function recalls({ settings }: AgentHandle): boolean {
  return settings.recallEnabled && settings.context !== 'none';
}

export function sourcesOf(agent: AgentHandle, audience: Audience): SourceName[] {
  const { context, graphEnabled } = agent.settings;
  const isOn: Record<SourceName, boolean> = {
    facts: audience.groupId === null,
    groupFacts: readsGroups(audience),
    summary: context === 'summary',
    wishes: graphEnabled,
    graph: graphEnabled,
    recall: recalls(agent),
    documents: true,
  };
  return (Object.keys(isOn) as SourceName[]).filter((name) => isOn[name]);
}

/** What to read from the agent's own database for a message. */
function memoryQuery(agent: AgentHandle, { text, caller, userName }: Question): MemoryQuery {
  const { model, fallbackModel } = agent;
  const { context, contextSize, memoryBudget } = agent.settings;
  const messages = { full: Infinity, summary: Infinity, lastn: contextSize, none: 0 }[context];
  const conversation = conversationWith(agent, caller);
  return {
    ...conversation,
    query: text,
    speaker: { userId: caller.userId, name: userName },
    history: {
      messages,
      chars: Math.max(model.promptChars, fallbackModel?.promptChars ?? 0),
      grows: model.promptCache && context === 'lastn',
    },
    sources: sourcesOf(agent, conversation.audience),
    budget: memoryBudget,
    graphTool: agent.settings.graphTool,
    withWordings: model.promptCache || fallbackModel?.promptCache,
  };
}

/** As `memoryQuery`, with the message's vector if the memory has an embedding model. It never fails for that. */
export async function prepareQuery(agent: AgentHandle, question: Question): Promise<MemoryQuery> {
  const query = memoryQuery(agent, question);
  return { ...query, meaning: await embeddingFor(agent, query.query) };
}

/** The blocks that other agents share, each read from its owner's database. */
async function sharedBlocks(agent: AgentHandle, query: SourceQuery, warn: Warn): Promise<MemoryBlock[]> {
  const { caller } = query.audience;
  const { owners, warnings } = sharedOwners(agent, caller);
  warnings.forEach(warn);
  const shared: MemoryBlock[] = [];
  let left = query.budget;
  for (const [index, owner] of owners.entries()) {
    const ownerName = owner.settings.name;
    // An equal part of what is left, so that room which a small graph does not use goes to the next.
    const budget = Math.floor(left / (owners.length - index));
    try {
      const request = { ...query, ...conversationWith(owner, caller), ownerName, budget };
      const blocks = await owner.client.call('loadBlocks', { ...request, sources: ['graph'] });
      shared.push(...blocks);
      for (const { text } of blocks) left -= text.length + '\n\n'.length;
    } catch (error) {
      warn(`The graph of "${ownerName}" could not be read and was left out. ${messageOf(error)}`);
    }
  }
  return shared;
}

/** The memory in one turn's prompts, kept up to date while the turn runs. */
export class MemorySupply {
  /** In the order of the prompt. */
  blocks: MemoryBlock[] = [];

  private constructor(
    private readonly agent: AgentHandle,
    readonly query: SourceQuery,
    private readonly warn: Warn,
  ) {}

  /** Adds what others share to what the agent's own database gave. */
  static async from(agent: AgentHandle, asked: MemoryQuery, loaded: TurnMemory, warn: Warn): Promise<MemorySupply> {
    const query = { ...asked, recentText: loaded.recentText, visibleRunIds: loaded.history.map(({ runId }) => runId) };
    if (query.meaning?.warning) warn(query.meaning.warning);
    // Only now is it known what the history shows anyway, which the reranker need not read.
    const reranked = await rerankingFor(agent, { ...query, excludeRunIds: query.visibleRunIds }, warn);
    let own = loaded.blocks;
    if (reranked) {
      query.meaning = { ...query.meaning, reranked };
      const sources = RERANKED_SOURCES.filter((source) => query.sources.includes(source));
      const again = await agent.client.call('loadBlocks', { ...query, sources });
      own = [...own.filter(({ source }) => !sources.includes(source)), ...again];
    }
    const supply = new MemorySupply(agent, query, warn);
    supply.add([
      ...own,
      ...(await sharedBlocks(agent, query, warn)),
      ...(await sharedDocumentBlocks(agent, query, warn)),
    ]);
    return supply;
  }

  /** Reads again what `cause` has outdated. */
  async refresh(cause: Outdating, visibleRunIds: string[]): Promise<void> {
    const { sources, blocks } = await this.agent.client.call('reloadBlocks', { ...this.query, visibleRunIds, cause });
    this.blocks = this.blocks.filter(({ source }) => !sources.includes(source));
    this.add(blocks);
  }

  private add(blocks: MemoryBlock[]): void {
    for (const { warnings = [] } of blocks) warnings.forEach(this.warn);
    this.blocks = [...this.blocks, ...blocks].sort((a, b) => a.order - b.order);
  }
}
