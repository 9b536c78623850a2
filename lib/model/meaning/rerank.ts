import { isRecord } from '../../common/json';
import type { Model } from '../model';
import type { PostOptions } from '../model-types';
import { badAnswer } from './bad-answer';

/** The places of the documents, best first. One try; it throws a `ModelError`. */
export async function rerankTexts(
  model: Model,
  query: string,
  documents: string[],
  options: PostOptions,
): Promise<number[]> {
  const body = {
    model: model.name,
    query: query.toWellFormed(),
    documents: documents.map((text) => text.toWellFormed()),
  };
  const answer = await model.post('/rerank', body, options);
  // Voyage calls the list "data".
  const results = isRecord(answer) ? (answer.results ?? answer.data) : answer;
  const scores = new Map<unknown, unknown>();
  for (const result of Array.isArray(results) ? results : []) {
    if (isRecord(result)) scores.set(result.index, result.relevance_score ?? result.score);
  }
  const places = documents.map((_, place) => place);
  if (scores.size !== places.length || !places.every((place) => Number.isFinite(scores.get(place)))) {
    throw badAnswer(model, 'something other than one score for each text', 'a reranking model');
  }
  return places.sort((a, b) => (scores.get(b) as number) - (scores.get(a) as number));
}
