// Runs inside Node-RED, so that no HTTP request or other process is part of a measurement.
import { createRequire } from 'node:module';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { Node, NodeAPI, NodeDef, NodeMessage } from 'node-red';
import { messageOf } from '../../lib/common/agent-error';
import { messageAt, range } from './corpus';
import { timeEach } from './time-each';

export type Msg = Record<string, unknown>;

export interface Delays {
  p99: number;
  worst: number;
}

export interface Probe {
  /** Sends each message to the node once the one before has come out. Returns the milliseconds of each. */
  time(nodeId: string, messages: Msg[]): Promise<number[]>;
  /** The payload that came out last. */
  lastPayload(): unknown;
  /** Makes that payload the one of later messages that have none, without a trip to another process. */
  holdLastPayload(): void;
  hold(payload: unknown): void;
  /** Times `generateText` alone, with 20 messages before each text. */
  timeBare(baseURL: string, texts: string[]): Promise<number[]>;
  watchEventLoop(): void;
  eventLoopDelays(): Delays;
  residentBytes(): number;
}

const HISTORY = range(20)
  .map(messageAt)
  .map(({ role, text }) => ({ role, content: text }));

function timeBare(baseURL: string, texts: string[]): Promise<number[]> {
  // The copy of the SDK that the package under test uses.
  const load = createRequire(process.env.AGENT_BENCH_MANIFEST!);
  const { generateText } = load('ai') as typeof import('ai');
  const { createOpenAICompatible } = load('@ai-sdk/openai-compatible') as typeof import('@ai-sdk/openai-compatible');
  const model = createOpenAICompatible({ name: 'bench', baseURL }).chatModel('scripted');
  return timeEach(texts, (content) =>
    generateText({ model, system: 'Answer briefly.', messages: [...HISTORY, { role: 'user', content }] }),
  );
}

/** Adds the node type `bench-end`, which outputs and Catch are wired to, and the route that calls the probe. */
export function probe(RED: NodeAPI): void {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  let arrive: (msg: NodeMessage & { error?: { message: string } }) => void = () => {};
  let last: unknown;
  let held: unknown;

  RED.nodes.registerType('bench-end', function (this: Node, config: NodeDef) {
    RED.nodes.createNode(this, config);
    this.on('input', (msg) => arrive(msg));
  });

  function pass(nodeId: string, msg: Msg): Promise<unknown> {
    return new Promise((resolve, reject) => {
      arrive = ({ error, payload }) => (error ? reject(new Error(error.message)) : resolve((last = payload)));
      RED.nodes.getNode(nodeId).receive({ payload: held, ...msg });
    });
  }

  const functions: Probe = {
    time: (nodeId, messages) => timeEach(messages, (msg) => pass(nodeId, msg)),
    lastPayload: () => last,
    holdLastPayload: () => void (held = last),
    hold: (payload) => void (held = payload),
    timeBare,
    watchEventLoop() {
      delays.reset();
      delays.enable();
    },
    eventLoopDelays() {
      delays.disable();
      return { p99: delays.percentile(99) / 1e6, worst: delays.max / 1e6 };
    },
    residentBytes: () => process.memoryUsage.rss(),
  };

  RED.httpAdmin.post('/bench/:name', async ({ params, body }, response) => {
    try {
      response.json({ value: await Reflect.apply(functions[params.name as keyof Probe], undefined, body) });
    } catch (error) {
      response.status(500).json({ error: messageOf(error) });
    }
  });
}
