export type ModelKind = 'chat' | 'embedding' | 'rerank';

export interface RealModel {
  /** Its name on Hugging Face. */
  repository: string;
  kind: ModelKind;
  /** How the GGUF file stores its matrices. */
  precision: 'F16' | 'Q8_0' | 'Q4_0';
}

/** By the name that the servers know each model under. */
export const REAL_MODELS = {
  'smollm2-135m': { repository: 'HuggingFaceTB/SmolLM2-135M-Instruct', kind: 'chat', precision: 'Q8_0' },
  'smollm2-360m': { repository: 'HuggingFaceTB/SmolLM2-360M-Instruct', kind: 'chat', precision: 'Q8_0' },
  'smollm2-1.7b': { repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct', kind: 'chat', precision: 'Q4_0' },
  'all-minilm': { repository: 'sentence-transformers/all-MiniLM-L6-v2', kind: 'embedding', precision: 'F16' },
  'e5-small': { repository: 'intfloat/e5-small-v2', kind: 'embedding', precision: 'F16' },
  'multilingual-minilm': {
    repository: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    kind: 'embedding',
    precision: 'F16',
  },
  'ms-marco-minilm': { repository: 'cross-encoder/ms-marco-MiniLM-L6-v2', kind: 'rerank', precision: 'F16' },
} as const satisfies Record<string, RealModel>;

export type ModelName = keyof typeof REAL_MODELS;

export function isModelName(name: string): name is ModelName {
  return Object.hasOwn(REAL_MODELS, name);
}
