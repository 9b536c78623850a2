import { isUtf8 } from 'node:buffer';

/** Node reads a header, and HTTP In an upload's name, as Latin-1, though most senders write UTF-8. */
export function headerText(value: string): string {
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) && bytes.toString('latin1') === value ? bytes.toString() : value;
}
