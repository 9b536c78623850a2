import { none } from 'stream-chain/defs.js';
import { jsonParser, type Token } from 'stream-json/core/parser.js';
import { messageOf } from '../../common/agent-error';
import { formatCount, LIMITS } from '../../common/limits';
import { refusal, textsOf } from './text-file';

/** A record wraps a value that may itself be nested to the limit. */
const MAX_DEPTH = LIMITS.jsonDepth + 12;

/** The tokens of a JSON file of any size. A fault is refused with its line. */
export class JsonFile {
  line = 1;
  /** The reader notes its latest record here, for the message about a fault. */
  lastPlace: string | undefined;

  /** With `mayBeLines`, one value may follow another, as in JSON Lines. */
  constructor(
    private readonly file: string,
    private readonly mayBeLines = false,
  ) {}

  /** An inner generator for each piece of the file, because awaiting every token would be slow. */
  async *tokens(): AsyncGenerator<Iterable<Token>> {
    const parse = jsonParser({ streamValues: false, maxDepth: MAX_DEPTH, jsonStreaming: this.mayBeLines });
    const tokensOf = (piece: string | symbol, problem: string): Token[] => {
      try {
        const parsed = parse(piece as string);
        return typeof parsed === 'symbol' ? [] : parsed.values;
      } catch (error) {
        const place = `line ${formatCount(this.line)}${this.lastPlace ? `, after ${this.lastPlace}` : ''}`;
        const cause = messageOf(error).replace(/^parser:? (cannot parse input: |has )?/i, '');
        throw refusal(`The file ${problem} at ${place} (${cause}). Export it again.`);
      }
    };
    for await (const text of textsOf(this.file))
      yield this.split(text, (piece) => tokensOf(piece, 'is not valid JSON'));
    yield tokensOf(none, 'is cut off');
  }

  /** A failure drops the tokens of its piece, so small pieces keep the place exact. */
  private *split(text: string, tokensOf: (piece: string) => Token[]): Generator<Token> {
    for (const piece of text.split(/(?<=\n|\},)/)) {
      yield* tokensOf(piece);
      if (piece.endsWith('\n')) this.line += 1;
    }
  }
}
