import { createReadStream } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { none } from 'stream-chain/defs.js';
import { Assembler } from 'stream-json/core/assembler.js';
import { jsonParser, type Token } from 'stream-json/core/parser.js';
import { AgentError, messageOf } from '../../common/agent-error';
import { formatCount, LIMITS } from '../../common/limits';
import { SECTIONS } from '../stored-kinds';
import { normaliseTimes } from './record-times';

/** A record wraps a value that may itself be nested to the limit. */
const MAX_DEPTH = LIMITS.jsonDepth + 12;

export interface RawRecord {
  /** As in `graph.entities`. */
  path: string;
  /** As in `graph.entities[3]`. */
  place: string;
  value: unknown;
}

export function refusal(problem: string): AgentError {
  return new AgentError('invalid-input', `Nothing was imported. ${problem}`);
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
  private lastPlace: string | undefined;
  private lines = 1;

  constructor(private readonly file: string) {}

  /** The export with its lists emptied, as far as it has been read. */
  get outline(): unknown {
    return this.assembler.stack.length > 0 ? this.assembler.stack[0] : this.assembler.current;
  }

  async *records(): AsyncGenerator<RawRecord> {
    const parse = jsonParser({ streamValues: false, maxDepth: MAX_DEPTH });
    const tokensOf = (piece: string | symbol, problem: string): Token[] => {
      try {
        const parsed = parse(piece as string);
        return typeof parsed === 'symbol' ? [] : parsed.values;
      } catch (error) {
        const place = `line ${formatCount(this.lines)}${this.lastPlace ? `, after ${this.lastPlace}` : ''}`;
        throw refusal(
          `The file ${problem} at ${place} (${messageOf(error).replace(/^parser:? (cannot parse input: |has )?/i, '')}). Export it again.`,
        );
      }
    };
    for await (const text of this.texts()) {
      // A failure drops the tokens of its piece, so small pieces keep the place exact.
      for (const piece of text.split(/(?<=\n|\},)/)) {
        for (const token of tokensOf(piece, 'is not valid JSON')) {
          const record = this.take(token);
          if (record) yield record;
        }
        if (piece.endsWith('\n')) this.lines += 1;
      }
    }
    for (const token of tokensOf(none, this.outline ? 'is cut off' : 'is not valid JSON')) this.take(token);
  }

  private async *texts(): AsyncGenerator<string> {
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    for await (const bytes of createReadStream(this.file) as AsyncIterable<Buffer>) {
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true });
      let text: string;
      try {
        text = decoder.decode(bytes, { stream: true });
      } catch {
        throw refusal(
          `The file is not UTF-8 text after line ${formatCount(this.lines)}. Save it as UTF-8, and do not compress it.`,
        );
      }
      yield text;
    }
    if (!decoder) throw refusal('The file is empty.');
  }

  private take(token: Token): RawRecord | undefined {
    const { current, depth } = this.assembler.consume(token);
    if (depth > 3 || !Array.isArray(current) || current.length === 0) return undefined;
    const list = placeOf(this.assembler.path);
    const value: unknown = current.pop();
    if (!SECTIONS.some(({ path }) => path === list)) return undefined;
    const index = this.counts.get(list) ?? 0;
    this.counts.set(list, index + 1);
    this.lastPlace = `${list}[${index}]`;
    normaliseTimes(value);
    return { path: list, place: this.lastPlace, value };
  }
}
