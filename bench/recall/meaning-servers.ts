// The embedding and reranking servers that a measurement names, behind a stand-in that remembers their answers.
import { callAdmin } from '../../harness/admin-api';
import type { AgentRig, RigFlow } from '../../harness/agent-rig';
import { model } from '../../harness/http-flows';
import type { FlowHost } from '../../harness/node-red';
import { isModelName } from '../../harness/real-models/catalogue';
import { type RealServer, startRealServer } from '../../harness/real-models/servers';
import { realSleep } from '../../harness/real-time';
import type { EmbeddingProgress } from '../../lib/jobs/embedding/embedder';
import { AnswerCache } from './answer-cache';

const text = { type: 'string' } as const;
const LONGEST_RUN_SECONDS = 6 * 3600;

/** For `parseArgs`. A model with no URL is one of harness/real-models, and is served by llama.cpp. */
export const MEANING_OPTIONS = {
  embedding: text,
  'embedding-url': text,
  'query-prefix': text,
  'document-prefix': text,
  rerank: text,
  'rerank-url': text,
  cache: text,
};

export type Rig = AgentRig<FlowHost>;
type Kind = 'embedding' | 'rerank';
export type MeaningOptions = { [Name in keyof typeof MEANING_OPTIONS]?: string };

export class MeaningServers {
  private readonly cache: AnswerCache;
  private readonly started = new Map<Kind, Promise<RealServer>>();

  constructor(readonly options: MeaningOptions) {
    this.cache = new AnswerCache(options.cache);
  }

  embed(texts: string[]): Promise<number[][]> {
    return this.cache.answers([this.options.embedding!], texts, async (input) => {
      const { data } = await this.post<{ data: { embedding: number[] }[] }>('embedding', '/embeddings', { input });
      return data.map(({ embedding }) => embedding);
    });
  }

  async rerank(query: string, texts: string[]): Promise<number[]> {
    const scores = await this.cache.answers([this.options.rerank!, query], texts, async (documents) => {
      type Answer = { results: { index: number; relevance_score: number }[] };
      const { results } = await this.post<Answer>('rerank', '/rerank', { query, documents });
      return results.sort((a, b) => a.index - b.index).map((result) => [result.relevance_score]);
    });
    return scores.flat();
  }

  /** The rig's flow under User scope, with those of these models that are named. */
  flowFor({ server }: Rig, kinds: Kind[]): RigFlow {
    const { 'query-prefix': queryPrefix, 'document-prefix': documentPrefix } = this.options;
    const used = kinds.filter((kind) => this.options[kind]);
    server.embed(({ inputs }) => this.embed(inputs));
    return {
      memory: { scope: 'user', ...Object.fromEntries(used.map((kind) => [`${kind}Model`, kind])) },
      nodes: used.map((id) => model(server.url, { id, model: this.options[id], queryPrefix, documentPrefix })),
    };
  }

  /**
   * Runs the searches once only to learn what they ask the reranker, and then asks it. So a slow machine changes no
   * figure, although the agent waits no more than two seconds.
   */
  async rehearse({ server }: Rig, queries: string[], search: () => Promise<unknown>): Promise<void> {
    const prefix = this.options['query-prefix'] ?? '';
    for (const query of this.options.embedding ? queries : []) await this.embed([prefix + query]);
    if (!this.options.rerank) return;
    server.reranks.length = 0;
    server.rerank();
    await search();
    for (const { query, documents } of server.reranks.splice(0)) await this.rerank(query, documents);
    server.rerank(({ query, documents }) => this.rerank(query, documents));
  }

  async stop(): Promise<void> {
    for (const server of this.started.values()) await (await server).stop();
  }

  private async urlOf(kind: Kind): Promise<string> {
    const { [kind]: name = '', [`${kind}-url` as const]: url } = this.options;
    if (url) return url;
    if (!isModelName(name)) throw new Error(`Give --${kind}-url for the model "${name}".`);
    const starting =
      this.started.get(kind) ?? startRealServer({ server: 'llama.cpp', model: name, capSeconds: LONGEST_RUN_SECONDS });
    this.started.set(kind, starting);
    return `${(await starting).url}/v1`;
  }

  private async post<Answer>(kind: Kind, path: string, body: object): Promise<Answer> {
    const key = process.env[`${kind.toUpperCase()}_API_KEY`];
    const response = await fetch((await this.urlOf(kind)) + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model: this.options[kind], ...body }),
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as Answer;
  }
}

/** Resolves when the rig's agent has a vector for at least this many items, and for all that it has. */
export async function untilEmbedded({ nodeRed, server }: Rig, least: number): Promise<void> {
  for (; ; await realSleep(100)) {
    const { state, done, total, cause } = (await callAdmin(nodeRed, 'GET agents/agent/embedding'))
      .body as EmbeddingProgress;
    server.embeddings.length = 0;
    if (state === 'paused') throw new Error(cause);
    if (state === 'off' || (done === total && done >= least)) return;
  }
}
