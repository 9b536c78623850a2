import JSZip from 'jszip';
import mammoth from 'mammoth';
import { LIMITS } from '../../../common/limits';
import type { Outline } from './outline';
import { readHtml } from './read-html';
import { overLimit, tooMuchText } from './refusals';

/** The parser holds all of a file's XML as a tree, at many times this size. */
const MAX_XML_BYTES = 64 * 2 ** 20;
const [OPEN, CLOSE] = Buffer.from('<>');

/** Unpacks the XML once and keeps none of it, since the sizes that an archive declares may be false. */
async function checkUnpackedSize(name: string, bytes: Buffer): Promise<void> {
  let [size, chars, isInTag] = [0, 0, false];
  for (const part of (await JSZip.loadAsync(bytes)).file(/\.(xml|rels)$/i)) {
    await new Promise((resolve, reject) => {
      const stream = part.nodeStream().on('end', resolve).on('error', reject);
      stream.on('data', (chunk: Buffer) => {
        size += chunk.length;
        for (const byte of chunk) {
          if (byte === OPEN || byte === CLOSE) isInTag = byte === OPEN;
          else if (!isInTag && (byte & 0xc0) !== 0x80) chars += 1;
        }
        if (size <= MAX_XML_BYTES && chars <= LIMITS.documentChars) return;
        stream.pause();
        reject(
          size > MAX_XML_BYTES
            ? overLimit(name, `unpacks to more than ${MAX_XML_BYTES / 2 ** 20} MB, without its pictures`)
            : tooMuchText(name),
        );
      });
    });
  }
}

export async function readWord(name: string, bytes: Buffer, outline: Outline): Promise<void> {
  await checkUnpackedSize(name, bytes);
  const { value } = await mammoth.convertToHtml(
    { buffer: bytes },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    },
  );
  readHtml(value, outline);
}
