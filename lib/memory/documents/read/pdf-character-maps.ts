import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';

export const MAPS_REMEDY =
  'has Chinese, Japanese or Korean text that needs character maps from outside the file. Run "npm install pdfjs-dist" in Node-RED\'s user directory, and add it again.';

/**
 * Options that give the parser its character maps. Only some files need them, and the package that has them is
 * twenty times the parser's size, so it is not a dependency. Without a map, the parser would drop the text in silence.
 */
export function characterMaps(onMissing: () => void): object {
  class Maps {
    async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
      if (kind !== 'cMapUrl') throw new Error('Reading text needs no fonts.');
      try {
        return new Uint8Array(await readFile(require.resolve(`pdfjs-dist/cmaps/${basename(filename)}`)));
      } catch (error) {
        onMissing();
        throw error;
      }
    }
  }
  return { BinaryDataFactory: Maps, cMapPacked: true, useWorkerFetch: false };
}
