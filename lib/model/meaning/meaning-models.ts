import type { Model } from '../model';

/** What a memory searches by meaning with. With neither, it searches by words alone. */
export interface MeaningModels {
  embedding: Model | null;
  rerank: Model | null;
}
