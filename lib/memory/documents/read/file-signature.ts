/** What a file's first bytes say that it is. The library is loaded on first use. */
export function signatureOf(bytes: Uint8Array): Promise<{ ext: string; mime: string } | undefined> {
  const { fileTypeFromBuffer } = require('file-type') as typeof import('file-type', {
    with: { 'resolution-mode': 'import' },
  });
  return fileTypeFromBuffer(bytes);
}
