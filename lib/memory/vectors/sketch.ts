import { lengthOf } from './vector-math';

/**
 * One bit for each dimension of each vector on a shelf: whether it lies above the shelf's centre.
 * That is enough to tell which few are worth reading, at an eighth of the size and the time.
 */
export class Sketch {
  /** The rows' ids, rising. */
  readonly ids: number[] = [];
  private bits = new Uint8Array(0);
  private readonly width: number;

  constructor(private readonly centre: Float32Array) {
    this.width = Math.ceil(centre.length / 8);
  }

  get bytes(): number {
    return this.bits.length + 8 * this.ids.length + this.centre.byteLength;
  }

  get lastId(): number {
    return this.ids.at(-1) ?? 0;
  }

  add(id: number, vector: Int8Array): void {
    const { centre, width } = this;
    const start = this.ids.length * width;
    if (start + width > this.bits.length) {
      const larger = new Uint8Array(Math.ceil(1.25 * start) + 256 * width);
      larger.set(this.bits);
      this.bits = larger;
    }
    const [bits, length] = [this.bits, lengthOf(vector)];
    for (let at = 0; at < vector.length; at++) {
      bits[start + (at >> 3)]! |= Number(vector[at]! > centre[at]! * length) << (at & 7);
    }
    this.ids.push(id);
  }

  /** For each byte of a vector's bits and each value that it can have, what it adds to the score. */
  private tableFor(query: Float32Array): Float32Array {
    const { centre, width } = this;
    // What the query shares with every vector tells none from another, and would drown the rest.
    const dot = (a: Float32Array, b: Float32Array): number => a.reduce((sum, value, at) => sum + value * b[at]!, 0);
    const shared = dot(query, centre);
    const table = new Float32Array(width * 256);
    for (let at = 0; at < query.length; at++) {
      const [row, bit, value] = [(at >> 3) * 256, 1 << (at & 7), query[at]! - shared * centre[at]!];
      for (let lower = 0; lower < bit; lower++) table[row + bit + lower] = table[row + lower]! + value;
    }
    return table;
  }

  /** The ids of about the `count` nearest. */
  nearest(query: Float32Array, count: number): number[] {
    const { bits, ids, width } = this;
    if (ids.length <= count) return [...ids];
    const table = this.tableFor(query);
    const scores = new Float32Array(ids.length);
    for (let index = 0, at = 0; index < scores.length; index++) {
      let score = 0;
      for (let row = 0; row < width * 256; row += 256) score += table[row + bits[at++]!]!;
      scores[index] = score;
    }
    const least = scores.slice().sort()[scores.length - count]!;
    const above = ids.filter((_, index) => scores[index]! > least);
    return [...above, ...ids.filter((_, index) => scores[index] === least).slice(above.length - count)];
  }
}
