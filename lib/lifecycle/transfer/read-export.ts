import { Assembler } from 'stream-json/core/assembler.js';
import type { Token } from 'stream-json/core/parser.js';
import { JsonFile } from '../importers/json-file';
import { SECTIONS } from '../stored-kinds';
import { normaliseTimes } from './record-times';

export interface RawRecord {
  /** As in `graph.entities`. */
  path: string;
  /** As in `graph.entities[3]`. */
  place: string;
  value: unknown;
}

function placeOf(path: (string | number)[]): string {
  return path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .replace(/^\./, '');
}

/** Reads an export of any size: records are handed out and dropped, and only the `outline` around them is kept. */
export class ExportReader {
  private readonly assembler = new Assembler<unknown>();
  private readonly counts = new Map<string, number>();
  private readonly json: JsonFile;

  constructor(file: string) {
    this.json = new JsonFile(file);
  }

  /** The export with its lists emptied, as far as it has been read. */
  get outline(): unknown {
    return this.assembler.stack.length > 0 ? this.assembler.stack[0] : this.assembler.current;
  }

  async *records(): AsyncGenerator<RawRecord> {
    for await (const tokens of this.json.tokens()) {
      for (const token of tokens) {
        const record = this.take(token);
        if (record) yield record;
      }
    }
  }

  private take(token: Token): RawRecord | undefined {
    const { current, depth } = this.assembler.consume(token);
    if (depth > 3 || !Array.isArray(current) || current.length === 0) return undefined;
    const list = placeOf(this.assembler.path);
    const value: unknown = current.pop();
    if (!SECTIONS.some(({ path }) => path === list)) return undefined;
    const index = this.counts.get(list) ?? 0;
    this.counts.set(list, index + 1);
    this.json.lastPlace = `${list}[${index}]`;
    normaliseTimes(value);
    return { path: list, place: this.json.lastPlace, value };
  }
}
