import { isRecord } from '../common/json';
import { badAnswer } from './meaning/bad-answer';
import type { Model } from './model';
import type { PostOptions } from './model-types';

export interface Recording {
  bytes: Uint8Array;
  mediaType: string;
  extension: string;
}

/** What whisper.cpp writes for silence. */
const NO_SPEECH = /\[BLANK_AUDIO\]/g;

/** What is said in a recording, on one line. One try; it throws a `ModelError`. */
export async function transcribe(model: Model, recording: Recording, options: PostOptions): Promise<string> {
  const form = new FormData();
  form.set('model', model.name);
  form.set(
    'file',
    new Blob([new Uint8Array(recording.bytes)], { type: recording.mediaType }),
    `audio.${recording.extension}`,
  );
  const answer = await model.post('/audio/transcriptions', form, options);
  if (!isRecord(answer) || typeof answer.text !== 'string')
    throw badAnswer(model, 'no transcript', 'a transcription model');
  return answer.text.replace(NO_SPEECH, '').replace(/\s+/g, ' ').trim();
}
