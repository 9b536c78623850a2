/** What the embedding and reranking models made of a query. It is plain data, and travels to the storage thread. */
export interface Meaning {
  /** The query's vector, and the identity of the model that made it. */
  embedding?: { model: string; vector: Float32Array };
  /** Why there is no vector. */
  warning?: string;
  /** The keys of the candidates that the reranker read, best first. */
  reranked?: string[];
}

export interface RerankCandidate {
  /** Unique across kinds of item. */
  key: string;
  text: string;
}
