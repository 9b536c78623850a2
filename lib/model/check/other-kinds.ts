import { isRecord } from '../../common/json';
import type { Model } from '../model';
import { ModelError } from '../model-error';
import type { PostOptions } from '../model-types';
import type { ModelKind } from './check-types';

export type OtherKind = Exclude<ModelKind, 'chat'>;

const QUESTION = 'Where is the pump?';
const TEXTS = ['Tea is served at five.', 'The pump is in the cellar.'];

function wrongShape({ name }: Model, what: string): ModelError {
  const message = `The model "${name}" answered without ${what}. Check the model name and the base URL.`;
  return new ModelError('bad-answer', message, { brief: 'bad answer' });
}

/** One second of silence, as a 16 kHz mono WAV file. */
function silence(): Blob {
  const [rate, bytes] = [16_000, 32_000];
  const file = Buffer.alloc(44 + bytes);
  file.write('RIFF....WAVEfmt ');
  file.writeUInt32LE(36 + bytes, 4);
  // The format chunk: its size, PCM in one channel, samples and bytes each second, and two bytes of 16 bits.
  [16, 0x1_0001, rate, rate * 2, 0x10_0002].forEach((value, index) => file.writeUInt32LE(value, 16 + index * 4));
  file.write('data', 36);
  file.writeUInt32LE(bytes, 40);
  return new Blob([file], { type: 'audio/wav' });
}

/** Each uses the model once, and says what it did. */
export const OTHER_KINDS: Record<OtherKind, (model: Model, options: PostOptions) => Promise<string>> = {
  async embedding(model, options) {
    const path = model.provider === 'ollama' ? '/api/embed' : '/embeddings';
    const answer = await model.post(path, { model: model.name, input: [QUESTION] }, options);
    const { embeddings, data } = isRecord(answer) ? answer : {};
    const [first]: unknown[] = [embeddings ?? data].flat();
    const vector = isRecord(first) ? first.embedding : first;
    if (!Array.isArray(vector)) throw wrongShape(model, 'a vector');
    return `It is an embedding model, with ${vector.length} dimensions. Choose it as a memory's embedding model.`;
  },
  async reranking(model, options) {
    const answer = await model.post('/rerank', { model: model.name, query: QUESTION, documents: TEXTS }, options);
    if (!Array.isArray(isRecord(answer) ? (answer.results ?? answer.data) : answer)) throw wrongShape(model, 'scores');
    return "It is a reranking model. Choose it as a memory's reranking model.";
  },
  async transcription(model, options) {
    const form = new FormData();
    form.set('model', model.name);
    form.set('file', silence(), 'silence.wav');
    const answer = await model.post('/audio/transcriptions', form, options);
    if (!isRecord(answer) || typeof answer.text !== 'string') throw wrongShape(model, 'a transcript');
    return 'It is a transcription model.';
  },
};

export function likelyKind(name: string, capabilities?: unknown[]): ModelKind {
  if (capabilities) return capabilities.includes('embedding') ? 'embedding' : 'chat';
  if (/rerank|ms-marco|cross-encoder/i.test(name)) return 'reranking';
  if (/whisper|transcri/i.test(name)) return 'transcription';
  return /embed|minilm|mpnet|\b(?:e5|bge|gte)\b/i.test(name) ? 'embedding' : 'chat';
}
