import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { createBirpc } from 'birpc';

export const PEERS_FOLDER = resolve(__dirname, '../../../../bench/peers');

export interface PeerSetup {
  /** An OpenAI-compatible server on loopback. */
  baseUrl: string;
  folder: string;
  /** How many messages of the corpus to store. */
  stored: number;
}

export interface Peer {
  prepare(setup: PeerSetup): Promise<void>;
  /** The milliseconds that each text takes. */
  time(texts: string[]): Promise<number[]>;
}

/** The peers are no dependencies of this package, so each caller declares the little that it uses. */
export function requirePeer<T>(name: string): T {
  return createRequire(resolve(PEERS_FOLDER, 'package.json'))(name) as T;
}

/** Answers the benchmark from this child process, and ends with it. */
export function serve(peer: Peer): void {
  createBirpc<object, Peer>(peer, { post: (data) => process.send!(data), on: (fn) => process.on('message', fn) });
  process.on('disconnect', () => process.exit());
}
