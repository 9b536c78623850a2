import type { Fault } from './types';
import { wordScores, wordVector } from './vectors';
import { BadRequest } from './wire';

export interface EmbedRequest {
  model: string;
  inputs: string[];
  body: Record<string, unknown>;
}

export interface RerankRequest {
  model: string;
  query: string;
  documents: string[];
}

/** Undefined leaves the answer to the server's own word counts. */
type Hook<Request, Result> = (request: Request) => Result | Fault | undefined | Promise<Result | Fault | undefined>;
export type EmbedScript = Hook<EmbedRequest, number[][]>;
export type RerankScript = Hook<RerankRequest, number[]>;

export interface ListedModel {
  name: string;
  contextTokens?: number;
  /** In Ollama's words. `completion` and `tools` by default. */
  capabilities?: string[];
}

type Route = (body: Record<string, unknown>) => Promise<Fault> | Fault;

const asJson = (value: object): Fault => ({ raw: JSON.stringify(value) });

function textsOf(value: unknown, field: string): string[] {
  const texts: unknown[] = [value].flat();
  if (texts.length > 0 && texts.every((text) => typeof text === 'string' && text !== '')) return texts as string[];
  throw new BadRequest(`"${field}" must hold at least one text, and no empty one.`);
}

/** What a server offers beside chat: embeddings, reranking, transcription and its list of models. */
export class SideRoutes {
  readonly embeddings: EmbedRequest[] = [];
  readonly reranks: RerankRequest[] = [];
  embedScript?: EmbedScript;
  rerankScript?: RerankScript;

  readonly byPath: Record<string, Route> = {
    '/v1/embeddings': (body) =>
      this.embed(body, (vectors, tokens) => ({
        data: vectors.map((embedding, index) => ({ object: 'embedding', index, embedding })),
        usage: { prompt_tokens: tokens, total_tokens: tokens },
      })),
    '/api/embed': (body) => this.embed(body, (embeddings, tokens) => ({ embeddings, prompt_eval_count: tokens })),
    '/v1/rerank': (body) => this.rerank(body),
    '/v1/audio/transcriptions': ({ file }) => {
      if (!(file instanceof Blob)) throw new BadRequest('The form has no file.');
      return asJson({ text: 'ok' });
    },
    '/v1/models': () =>
      asJson({ data: this.models.map(({ name, contextTokens }) => ({ id: name, meta: { n_ctx: contextTokens } })) }),
    '/api/tags': () => asJson({ models: this.models.map(({ name }) => ({ name: `${name}:latest` })) }),
    '/api/show': (body) => {
      const { capabilities = ['completion', 'tools'], contextTokens } = this.find(String(body.model)) ?? {};
      return asJson({ capabilities, model_info: { 'llama.context_length': contextTokens } });
    },
  };

  constructor(
    private readonly models: ListedModel[],
    private readonly record: boolean,
  ) {}

  find(model: string): ListedModel | undefined {
    return this.models.find(({ name }) => name === model.replace(/:latest$/, ''));
  }

  private async embed(
    body: Record<string, unknown>,
    shape: (vectors: number[][], tokens: number) => object,
  ): Promise<Fault> {
    const request = { model: String(body.model), inputs: textsOf(body.input, 'input'), body };
    if (this.record) this.embeddings.push(request);
    const result = (await this.embedScript?.(request)) ?? request.inputs.map(wordVector);
    return Array.isArray(result) ? asJson(shape(result, Math.ceil(request.inputs.join('').length / 4))) : result;
  }

  private async rerank(body: Record<string, unknown>): Promise<Fault> {
    const documents = textsOf(body.documents, 'documents');
    const request = { model: String(body.model), query: String(body.query), documents };
    if (this.record) this.reranks.push(request);
    const result = (await this.rerankScript?.(request)) ?? wordScores(request.query, documents);
    if (!Array.isArray(result)) return result;
    const results = result.map((score, index) => ({ index, relevance_score: score }));
    return asJson({ results: results.toSorted((a, b) => b.relevance_score - a.relevance_score) });
  }
}
