import { createReadStream } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { AgentError } from '../../common/agent-error';
import { formatCount } from '../../common/limits';

const ZIP_START = Buffer.from('PK\x03\x04');

export function refusal(problem: string): AgentError {
  return new AgentError('invalid-input', `Nothing was imported. ${problem}`);
}

/** A file's text, piece by piece. */
export async function* textsOf(file: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let lines = 1;
  function decode(bytes?: Buffer): string {
    try {
      return decoder?.decode(bytes, { stream: bytes !== undefined }) ?? '';
    } catch {
      throw refusal(
        `The file is not UTF-8 text after line ${formatCount(lines)}. Save it as UTF-8, and do not compress it.`,
      );
    }
  }
  for await (const bytes of createReadStream(file) as AsyncIterable<Buffer>) {
    if (!decoder && bytes.subarray(0, ZIP_START.length).equals(ZIP_START)) {
      throw refusal(
        "The file is a ZIP archive or a spreadsheet. Take conversations.json out of ChatGPT's archive, or save the sheet as CSV.",
      );
    }
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true });
    const text = decode(bytes);
    lines += text.split('\n').length - 1;
    yield text;
  }
  if (!decoder) throw refusal('The file is empty.');
  decode();
}

/** The start of the file's text, to tell its format by. */
export async function headOfFile(file: string): Promise<string> {
  for await (const text of textsOf(file)) if (text.trim()) return text;
  throw refusal('The file is empty.');
}
