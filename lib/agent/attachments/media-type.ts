import { isUtf8 } from 'node:buffer';
import { signatureOf } from '../../memory/documents/read/file-signature';
import { type Attachment, unusable } from './attachment';

/** What every provider takes. */
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const AUDIO_NAME = /\.(m4a|weba|oga|ogg|opus)$/i;
/** Transcription servers go by the extension, and know these files by another. */
const AUDIO_EXTENSIONS: Record<string, string> = { opus: 'ogg', oga: 'ogg', spx: 'ogg', mp2: 'mp3', mp1: 'mp3' };

export type Media = { kind: 'image' | 'audio'; mediaType: string; extension: string } | { kind: 'document' };

/** Shorter signatures, such as "BM" or a byte order mark, also begin texts. */
function mayBeText({ bytes }: Attachment): boolean {
  return (isUtf8(bytes) && !bytes.includes(0)) || (bytes[0] === 0xff && bytes[1] === 0xfe);
}

/** What the bytes are. Whatever is no image, sound or film is left to the reader of documents. */
export async function mediaOf(attachment: Attachment): Promise<Media> {
  const { bytes, contentType, filename } = attachment;
  const found = mayBeText(attachment) ? undefined : await signatureOf(bytes).catch(() => undefined);
  const claimed = /^(image|audio)\//i.exec(contentType ?? '')?.[1]?.toLowerCase();
  if (!found) {
    if (claimed === 'image') throw unusable(attachment, 'is not a PNG, JPEG, GIF or WebP image. Convert it to one.');
    if (claimed) throw unusable(attachment, 'is not audio in a known format. Send WAV, MP3, Ogg, M4A, FLAC or WebM.');
    if (filename || contentType || mayBeText(attachment)) return { kind: 'document' };
    throw unusable(attachment, 'is not UTF-8 text, an image, audio or a document. If it is text, convert it first.');
  }
  const mediaType = found.mime.replace('image/apng', 'image/png').split(';')[0] ?? '';
  const extension = AUDIO_EXTENSIONS[found.ext] ?? found.ext;
  if (IMAGE_TYPES.includes(mediaType)) return { kind: 'image', mediaType, extension };
  if (mediaType.startsWith('image/'))
    throw unusable(attachment, `is an image that models do not take (${mediaType}). Convert it to PNG or JPEG.`);
  const isFilm = mediaType.startsWith('video/');
  // Browsers record sound in the containers of films.
  const isRecording =
    claimed === 'audio' ||
    AUDIO_NAME.test(filename ?? '') ||
    (found.ext === 'webm' && !contentType?.startsWith('video/'));
  if (mediaType.startsWith('audio/') || (isFilm && isRecording)) return { kind: 'audio', mediaType, extension };
  if (isFilm) throw unusable(attachment, `is a video (${mediaType}). Send its sound, or stills from it.`);
  return { kind: 'document' };
}
