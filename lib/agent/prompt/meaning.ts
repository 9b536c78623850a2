import { messageOf } from '../../common/agent-error';
import { maskSecrets } from '../../common/secrets';
import { gistOf, headOf } from '../../common/text';
import type { SourceName } from '../../memory/memory-block';
import type { Conversation } from '../../memory/memory-ref';
import type { Meaning } from '../../memory/vectors/meaning';
import { embedTexts, identityOf } from '../../model/meaning/embed';
import { quickCall } from '../../model/meaning/quick-call';
import { rerankTexts } from '../../model/meaning/rerank';
import type { Model } from '../../model/model';
import { ModelError } from '../../model/model-error';
import type { AgentHandle, Warn } from '../agent-handle';

/** A small model refuses more than 512 tokens, which in Chinese is as many characters. */
const CHARS = { embedded: [800, 400], reranked: [700, 240] } as const;

export interface Search extends Conversation {
  query: string;
  /** The kinds of memory that will be searched. */
  sources: SourceName[];
  excludeRunIds?: string[];
  meaning?: Meaning;
}

/** The start and the end, where a long message has its question. */
function endsOf(text: string, chars: number): string {
  return text.length <= chars ? text : `${headOf(text, chars / 2)} ${text.slice(-chars / 2)}`;
}

/** These servers get the query as it will be stored, since they need not be the chat model's. */
function sentPartOf({ settings }: AgentHandle, query: string): string {
  return settings.memory.redactSecrets ? maskSecrets(gistOf(query)) : query;
}

/** Both tries are within the one time limit. */
function shorterIfRefused<Result>(
  model: Model,
  [long, short]: readonly [number, number],
  call: (chars: number, timeoutMs: number) => Promise<Result>,
): Promise<Result> {
  return quickCall(model, ({ timeoutMs }) => {
    const end = performance.now() + timeoutMs;
    return call(long, timeoutMs).catch((error: unknown) => {
      if (!(error instanceof ModelError) || error.kind !== 'overflow') throw error;
      return call(short, Math.max(1, Math.round(end - performance.now())));
    });
  });
}

async function embedQuery(model: Model, query: string, dimensions?: number): Promise<Meaning['embedding']> {
  const [vector] = await shorterIfRefused(model, CHARS.embedded, (chars, timeoutMs) =>
    embedTexts(model, [endsOf(query, chars)], { as: 'query', timeoutMs, dimensions }),
  );
  return vector && { model: identityOf(model, vector.length), vector };
}

async function rerank(agent: AgentHandle, model: Model, search: Search): Promise<Meaning['reranked']> {
  const { memory, audience, query, sources, excludeRunIds, meaning } = search;
  const request = { memory, audience, query, sources, excludeRunIds, meaning };
  const candidates = await agent.client.call('rerankCandidates', request);
  if (candidates.length < 2) return undefined;
  const order = await shorterIfRefused(model, CHARS.reranked, (chars, timeoutMs) =>
    rerankTexts(
      model,
      endsOf(sentPartOf(agent, query), chars),
      candidates.map(({ text }) => headOf(text, chars)),
      { timeoutMs },
    ),
  );
  return order.flatMap((place) => candidates[place]?.key ?? []);
}

/** The query's vector, or the warning that there is none. */
export async function embeddingFor(agent: AgentHandle, query: string): Promise<Meaning | undefined> {
  const model = agent.settings.meaningModels.embedding;
  if (!model || query.trim() === '') return undefined;
  try {
    return { embedding: await embedQuery(model, sentPartOf(agent, query), agent.embedding.dimensions) };
  } catch (error) {
    return { warning: `Memory was searched by words alone, because the embedding model failed. ${messageOf(error)}` };
  }
}

/** The reranker's order of what the search finds. Its failure costs a warning and no more. */
export async function rerankingFor(agent: AgentHandle, search: Search, warn: Warn): Promise<Meaning['reranked']> {
  const model = agent.settings.meaningModels.rerank;
  if (!model || search.query.trim() === '') return undefined;
  try {
    return await rerank(agent, model, search);
  } catch (error) {
    warn(`What was recalled was not reranked, because the reranking model failed. ${messageOf(error)}`);
    return undefined;
  }
}

/** What both of the memory's models make of a query. */
export async function meaningFor(agent: AgentHandle, search: Search, warn: Warn): Promise<Meaning> {
  const meaning = await embeddingFor(agent, search.query);
  if (meaning?.warning) warn(meaning.warning);
  return { ...meaning, reranked: await rerankingFor(agent, { ...search, meaning }, warn) };
}
