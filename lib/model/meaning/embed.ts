import { isRecord } from '../../common/json';
import type { Model } from '../model';
import type { PostOptions } from '../model-types';
import { badAnswer } from './bad-answer';

const MAX_DIMENSIONS = 16_384;

export interface EmbedOptions extends PostOptions {
  /** Which of the model's prefixes the texts get. */
  as: 'query' | 'document';
  /** The size that this model's vectors have had so far. */
  dimensions?: number;
}

/** Ollama lists the vectors. The others list objects, in any order. */
function vectorsIn(answer: unknown): unknown[] | null {
  if (!isRecord(answer)) return null;
  if (Array.isArray(answer.embeddings)) return answer.embeddings;
  if (!Array.isArray(answer.data) || !answer.data.every(isRecord)) return null;
  const { data } = answer;
  const byIndex = new Map(data.map(({ index, embedding }, place) => [index ?? place, embedding]));
  // Gemini leaves out the index 0, and some proxies give every vector that index.
  return data.map(({ embedding }, place) => (byIndex.size === data.length ? byIndex.get(place) : embedding));
}

function toVector(value: unknown): Float32Array | null {
  if (!Array.isArray(value) || value.length > MAX_DIMENSIONS || value.some((part) => typeof part !== 'number'))
    return null;
  const length = Math.sqrt((value as number[]).reduce((sum, part) => sum + part * part, 0));
  return length > 0 && Number.isFinite(length) ? Float32Array.from(value as number[], (part) => part / length) : null;
}

/** One vector of length 1 for each text. One try; it throws a `ModelError`. */
export async function embedTexts(model: Model, texts: string[], options: EmbedOptions): Promise<Float32Array[]> {
  const prefix = options.as === 'query' ? model.queryPrefix : model.documentPrefix;
  const body = { model: model.name, input: texts.map((text) => prefix + text.toWellFormed()) };
  const found = vectorsIn(await model.post(model.provider === 'ollama' ? '/api/embed' : '/embeddings', body, options));
  const refuse = (problem: string): Error => badAnswer(model, problem, 'an embedding model');
  if (!found) throw refuse('no vectors');
  if (found.length !== texts.length) throw refuse('the wrong number of vectors');
  const vectors = found.flatMap((value) => toVector(value) ?? []);
  if (vectors.length < found.length) throw refuse('a vector that is empty or holds something other than numbers');
  const dimensions = options.dimensions ?? vectors[0]?.length;
  if (vectors.some(({ length }) => length !== dimensions)) throw refuse('vectors of different sizes');
  return vectors;
}

/** Vectors can be compared only if this is the same. The address is no part of it, so a server may move. */
export function identityOf({ name, documentPrefix }: Model, dimensions: number): string {
  return JSON.stringify([name, documentPrefix, dimensions]);
}
