import { type ModelRequest, type ModelServer, type Reply, startModelServer } from '../../harness/model-server';
import type { Runtime } from '../../harness/node-red';
import { BenchNodeRed, type BenchOptions } from './bench-node-red';
import { type RunningPeer, startPeer } from './peers/start-peer';
import type { Subject } from './timing';

/** One line of the report. A line with a target says whether it is met. */
export interface Finding {
  what: string;
  figure: string;
  target?: { text: string; met: boolean };
}

export interface Row {
  /** Chooses the row on the command line. */
  name: string;
  title: string;
  needsPeers?: true;
  measure(bench: Bench): Promise<Finding[]>;
}

export const STORED_MESSAGES = 10_000;
export const TURNS = { warmUp: 200, rounds: 20, perRound: 20 };
const HISTORY_MESSAGES = 20;

export const milliseconds = (value: number): string => `${value.toFixed(value < 100 ? 2 : 0)} ms`;

export function atMost(what: string, value: number, most: number, unit: string): Finding {
  return { what, figure: `${value.toFixed(0)} ${unit}`, target: { text: `at most ${most}`, met: value <= most } };
}

export function ratioAtMost(what: string, ratio: number, most: number): Finding {
  return { what, figure: ratio.toFixed(2), target: { text: `at most ${most}`, met: ratio <= most } };
}

/** Work that was left undone must not pass for fast. */
export function expectCount(what: string, count: number, expected: number): void {
  if (count !== expected) throw new Error(`Expected ${expected} ${what}, but there were ${count}.`);
}

/** What one row needs: a model that answers at once, and processes that end with the row. */
export class Bench {
  private lastTurn: ModelRequest | undefined;
  private server!: ModelServer;
  private readonly endings: (() => unknown)[] = [];

  /** Sees every request first, and may answer it. */
  intercept: (request: ModelRequest) => Reply | undefined = () => undefined;

  private constructor(
    private readonly runtime: Runtime,
    private readonly scale: number,
  ) {}

  static async measure(row: Row, runtime: Runtime, scale = 1): Promise<Finding[]> {
    const bench = new Bench(runtime, scale);
    bench.server = await startModelServer({
      record: false,
      script: (request) => bench.intercept(request) ?? bench.answer(request),
    });
    try {
      return await row.measure(bench);
    } finally {
      await Promise.all([...bench.endings.map((end) => end()), bench.server.close()]);
    }
  }

  /** A size, made smaller for a trial run. */
  scaled(size: number): number {
    return Math.ceil(size * this.scale);
  }

  atEnd(end: () => unknown): void {
    this.endings.push(end);
  }

  async nodeRed(options: BenchOptions = {}): Promise<BenchNodeRed> {
    const started = await BenchNodeRed.start(this.runtime, this.server.url, options);
    this.atEnd(started.nodeRed.dispose);
    return started;
  }

  async peer(name: 'mastra' | 'mem0', baseUrl = this.server.url): Promise<RunningPeer> {
    const peer = await startPeer(name, this.runtime.node ?? process.execPath, { baseUrl, stored: STORED_MESSAGES });
    this.atEnd(peer.close);
    return peer;
  }

  /** Fails a subject that does less than it is timed for: the model must get the history and these blocks of memory. */
  checked(subject: Subject, blocks: string[] = []): Subject {
    return async (indexes) => {
      this.lastTurn = undefined as ModelRequest | undefined;
      const times = await subject(indexes);
      const { messages = [], system = '' } = this.lastTurn ?? {};
      expectCount('messages in the prompt', messages.length, HISTORY_MESSAGES + 1);
      const missing = blocks.find((block) => !system.includes(`</${block}`));
      if (missing) throw new Error(`The model got no ${missing} block.`);
      return times;
    };
  }

  private answer(request: ModelRequest): string {
    if (request.schemaName !== 'memory_extraction') {
      this.lastTurn = request;
      return 'I have noted that.';
    }
    const [evidence, target] = /say about (\w+)/.exec(request.lastUser) ?? [];
    return JSON.stringify({ relationships: [{ source: 'user', type: 'asked_about', target, evidence }] });
  }
}
