// The files that come with some messages. Each holds the marker of the place where it is sent.
export interface SoakAttachment {
  kind: 'document' | 'image';
  filename: string;
  /** A data URL. */
  content: string;
}

const RED_PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';

function dataUrl(type: string, ...parts: Buffer[]): string {
  return `data:${type};base64,${Buffer.concat(parts).toString('base64')}`;
}

export function wordsInFile(kind: SoakAttachment['kind'], marker: string): string {
  return `This ${kind} belongs to ${marker}.`;
}

/** An image's words follow its last chunk, where readers pass over them. */
export function attachmentOf(kind: SoakAttachment['kind'], marker: string): SoakAttachment {
  const words = Buffer.from(wordsInFile(kind, marker));
  if (kind === 'document') return { kind, filename: 'report.txt', content: dataUrl('text/plain', words) };
  return { kind, filename: 'photo.png', content: dataUrl('image/png', Buffer.from(RED_PIXEL, 'base64'), words) };
}

/** So that a marker is found in an image too. */
export function withFilesDecoded(text: string): string {
  return text.replace(/;base64,([\w+/=]+)/g, (_, data: string) => Buffer.from(data, 'base64').toString('latin1'));
}
