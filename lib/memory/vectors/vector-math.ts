/** A signed byte for each dimension. Only the direction is kept, which is all that a cosine needs. */
export function quantise(vector: Float32Array): Uint8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return new Uint8Array(Int8Array.from(vector, (value) => Math.round((127 * value) / largest)).buffer);
}

export function signed({ buffer, byteOffset, length }: Uint8Array): Int8Array {
  return new Int8Array(buffer, byteOffset, length);
}

export function lengthOf(vector: Int8Array): number {
  let squares = 0;
  for (let at = 0; at < vector.length; at++) squares += vector[at]! * vector[at]!;
  return Math.sqrt(squares);
}

/** The cosine, times the query's length, which is the same for all that it is compared with. */
export function similarity(query: Float32Array, vector: Int8Array): number {
  let product = 0;
  for (let at = 0; at < vector.length; at++) product += query[at]! * vector[at]!;
  return product / lengthOf(vector);
}

/** The mean of the directions. */
export function centreOf(vectors: Int8Array[]): Float32Array {
  const dimensions = vectors[0]?.length ?? 0;
  const centre = new Float32Array(dimensions);
  for (const vector of vectors) {
    const share = 1 / lengthOf(vector) / vectors.length;
    for (let at = 0; at < dimensions; at++) centre[at]! += vector[at]! * share;
  }
  return centre;
}
