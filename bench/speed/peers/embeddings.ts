import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** Those of mem0's default model, text-embedding-3-small. */
export const DIMENSIONS = 1536;

/** A hashed bag of words: texts that share words are near each other. */
function embed(text: string): number[] {
  const vector = Array.from({ length: DIMENSIONS }, () => 0);
  for (const word of text.toLowerCase().match(/\p{L}+/gu) ?? []) {
    vector[createHash('sha256').update(word).digest().readUInt32BE() % DIMENSIONS]! += 1;
  }
  return vector;
}

/** OpenAI's embeddings endpoint on loopback, with no model behind it. */
export async function startEmbeddings(): Promise<{ url: string; close(): void }> {
  const server = createServer({ keepAliveTimeout: 600_000 }, async (request, response) => {
    const { input } = (await json(request)) as { input: string | string[] };
    const data = [input].flat().map((text, index) => ({ index, embedding: embed(text) }));
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}
