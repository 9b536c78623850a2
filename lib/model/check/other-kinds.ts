import { embedTexts } from '../meaning/embed';
import { rerankTexts } from '../meaning/rerank';
import type { Model } from '../model';
import type { PostOptions } from '../model-types';
import { type Recording, transcribe } from '../transcribe';
import type { ModelKind } from './check-types';

export type OtherKind = Exclude<ModelKind, 'chat'>;

const QUESTION = 'Where is the pump?';
const TEXTS = ['Tea is served at five.', 'The pump is in the cellar.'];

/** One second of silence, as a 16 kHz mono WAV file. */
function silence(): Recording {
  const [rate, bytes] = [16_000, 32_000];
  const file = Buffer.alloc(44 + bytes);
  file.write('RIFF....WAVEfmt ');
  file.writeUInt32LE(36 + bytes, 4);
  // The format chunk: its size, PCM in one channel, samples and bytes each second, and two bytes of 16 bits.
  [16, 0x1_0001, rate, rate * 2, 0x10_0002].forEach((value, index) => file.writeUInt32LE(value, 16 + index * 4));
  file.write('data', 36);
  file.writeUInt32LE(bytes, 40);
  return { bytes: file, mediaType: 'audio/wav', extension: 'wav' };
}

/** Each uses the model once, and says what it did. */
export const OTHER_KINDS: Record<OtherKind, (model: Model, options: PostOptions) => Promise<string>> = {
  async embedding(model, options) {
    const [vector] = await embedTexts(model, [QUESTION], { ...options, as: 'query' });
    return `It is an embedding model, with ${vector?.length} dimensions. Choose it as a memory's embedding model.`;
  },
  async reranking(model, options) {
    await rerankTexts(model, QUESTION, TEXTS, options);
    return "It is a reranking model. Choose it as a memory's reranking model.";
  },
  async transcription(model, options) {
    await transcribe(model, silence(), options);
    return 'It is a transcription model.';
  },
};

export function likelyKind(name: string, capabilities?: unknown[]): ModelKind {
  if (capabilities) return capabilities.includes('embedding') ? 'embedding' : 'chat';
  if (/rerank|ms-marco|cross-encoder/i.test(name)) return 'reranking';
  if (/whisper|transcri/i.test(name)) return 'transcription';
  return /embed|minilm|mpnet|\b(?:e5|bge|gte)\b/i.test(name) ? 'embedding' : 'chat';
}
