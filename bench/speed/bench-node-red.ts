import { join } from 'node:path';
import { batchesOf } from '../../lib/common/batches';
import type { FlowNode } from '../../harness/flow-node';
import { action, agent, flow, memory, model } from '../../harness/http-flows';
import { type NodeRed, packageFolderOf, type Runtime, startNodeRed } from '../../harness/node-red';
import { userDirWithProbe } from '../../harness/probe-user-dir';
import { messageAt, questionAbout } from './corpus';
import type { Msg, Probe } from './probe';
import type { Subject } from './timing';

type Properties = Record<string, unknown>;

export const IDS = { sessionId: 'session', userId: 'user' };
const TO_END = { wires: [['end']] };

/** An agent with a database of its own, and the action node `<id>-action` for it. */
export function benchAgent(id: string, properties: Properties = {}, memoryProperties: Properties = {}): FlowNode[] {
  return [
    { id: `${id}-storage`, type: 'agent-storage', file: `${id}.sqlite` },
    memory({ id: `${id}-memory`, storage: `${id}-storage`, ...memoryProperties }),
    agent(id, { memory: `${id}-memory`, systemInstruction: 'Answer briefly.', ...TO_END, ...properties }),
    action(`${id}-action`, { agent: id, ...TO_END }),
  ];
}

export interface BenchOptions {
  /** False is Node-RED alone. */
  withPackage?: boolean;
  heapMegabytes?: number;
}

/** A real Node-RED process with the probe in it. */
export class BenchNodeRed {
  private constructor(
    readonly nodeRed: NodeRed,
    private readonly modelUrl: string,
  ) {}

  static async start(
    runtime: Runtime,
    modelUrl: string,
    { withPackage = true, heapMegabytes }: BenchOptions = {},
  ): Promise<BenchNodeRed> {
    const userDir = userDirWithProbe(join(__dirname, 'probe'));
    const env = {
      AGENT_BENCH_MANIFEST: join(packageFolderOf(runtime), 'package.json'),
      ...(heapMegabytes && { NODE_OPTIONS: `--max-old-space-size=${heapMegabytes}` }),
    };
    const settings = { apiMaxLength: '100mb' };
    const options = { runtime, userDir, env, settings, flows: [], linkPackage: withPackage };
    return new BenchNodeRed(await startNodeRed(options), modelUrl);
  }

  deploy(...nodes: (FlowNode | FlowNode[])[]): Promise<void> {
    return this.deployAs('full', ...nodes);
  }

  deployAs(type: 'full' | 'nodes' | 'flows', ...nodes: (FlowNode | FlowNode[])[]): Promise<void> {
    const ends = [
      { id: 'end', type: 'bench-end' },
      { id: 'catch', type: 'catch', ...TO_END },
    ];
    return this.nodeRed.deploy(flow(model(this.modelUrl), ends, ...nodes), type);
  }

  async call<N extends keyof Probe>(name: N, ...args: Parameters<Probe[N]>): Promise<Awaited<ReturnType<Probe[N]>>> {
    const { status, body } = await this.nodeRed.post(`/bench/${name}`, args);
    if (status !== 200) throw new Error(`${name} failed in Node-RED: ${JSON.stringify(body).slice(0, 500)}`);
    return (body as { value: Awaited<ReturnType<Probe[N]>> }).value;
  }

  /** Runs an action and leaves its result in Node-RED. */
  async run(agentId: string, name: string, payload?: unknown, ids: Msg = IDS): Promise<void> {
    await this.call('time', `${agentId}-action`, [{ action: name, payload, ...ids }]);
  }

  async act<T>(...args: Parameters<BenchNodeRed['run']>): Promise<T> {
    await this.run(...args);
    return (await this.call('lastPayload')) as T;
  }

  /** Stores these messages of the corpus. `detailsOf` may give each a session or a time. */
  async store(agentId: string, indexes: number[], detailsOf: (index: number) => Msg = () => ({})): Promise<void> {
    for (const batch of batchesOf(indexes, 5_000)) {
      await this.run(
        agentId,
        'messages.add',
        batch.map((index) => ({ ...messageAt(index), ...detailsOf(index) })),
      );
    }
  }

  turnsOf(agentId: string): Subject {
    return (indexes) =>
      this.call(
        'time',
        agentId,
        indexes.map((index) => ({ payload: questionAbout(index), ...IDS })),
      );
  }

  readonly bareCalls: Subject = (indexes) => this.call('timeBare', this.modelUrl, indexes.map(questionAbout));
}
