// Runs inside Node-RED, so that no HTTP request or other process is part of a measurement.
import { createRequire } from 'node:module';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Node, NodeAPI, NodeDef, NodeMessage } from 'node-red';
import { messageOf } from '../../lib/common/agent-error';
import { messageAt, range } from './corpus';
import { type Holdings, holdingsOf, watchTimers } from './holdings';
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
  peakResidentBytes(): number;
  /** Sends all of the messages at once, and returns what came out for each. */
  sendAll(nodeId: string, messages: Msg[]): Promise<unknown[]>;
  /** Sends the message again and again, beside whatever else goes on. */
  startBystander(nodeId: string, message: Msg): void;
  /** The longest that one of those took, from when it was due. */
  stopBystander(): Promise<number>;
  watchTimers(): void;
  holdings(): Promise<Holdings>;
}

const BYSTANDER_PAUSE_MS = 20;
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
  const awaited = new Map<unknown, (msg: NodeMessage & { error?: { message: string } }) => void>();
  let sent = 0;
  let bystander = { isStopped: true, longest: Promise.resolve(0) };
  let last: unknown;
  let held: unknown;

  RED.nodes.registerType('bench-end', function (this: Node, config: NodeDef) {
    RED.nodes.createNode(this, config);
    this.on('input', (msg) => awaited.get(msg.topic)?.(msg));
  });

  function pass(nodeId: string, msg: Msg): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const topic = String(sent++);
      awaited.set(topic, ({ error, payload }) => {
        awaited.delete(topic);
        if (error) reject(new Error(error.message));
        else resolve(payload);
      });
      RED.nodes.getNode(nodeId).receive({ payload: held, ...msg, topic });
    });
  }

  async function standBy(nodeId: string, msg: Msg): Promise<number> {
    let longest = 0;
    do {
      const due = performance.now() + BYSTANDER_PAUSE_MS;
      await sleep(BYSTANDER_PAUSE_MS);
      await pass(nodeId, msg);
      longest = Math.max(longest, performance.now() - due);
    } while (!bystander.isStopped);
    return longest;
  }

  const functions: Probe = {
    time: (nodeId, messages) => timeEach(messages, async (msg) => (last = await pass(nodeId, msg))),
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
    peakResidentBytes: () => process.resourceUsage().maxRSS * 1024,
    sendAll: (nodeId, messages) => Promise.all(messages.map((msg) => pass(nodeId, msg))),
    startBystander(nodeId, msg) {
      bystander = { isStopped: false, longest: standBy(nodeId, msg) };
      // A failure is reported when it is stopped.
      bystander.longest.catch(() => {});
    },
    stopBystander() {
      bystander.isStopped = true;
      return bystander.longest;
    },
    watchTimers,
    holdings: () => holdingsOf(RED),
  };

  RED.httpAdmin.post('/bench/:name', async ({ params, body }, response) => {
    try {
      response.json({ value: await Reflect.apply(functions[params.name as keyof Probe], undefined, body) });
    } catch (error) {
      response.status(500).json({ error: messageOf(error) });
    }
  });
}
