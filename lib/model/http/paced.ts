import { setImmediate } from 'node:timers/promises';

/** About fifty events of a stream. */
const SLICE_BYTES = 8192;

/** Lets other work run between the slices of a burst, which would otherwise be parsed without a break. */
export async function* paced(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
      yield chunk.subarray(start, start + SLICE_BYTES);
      await setImmediate();
    }
  }
}
