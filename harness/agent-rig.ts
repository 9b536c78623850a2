import assert from 'node:assert/strict';
import type { StorageConfig } from '../lib/storage/engine';
import type { Credentials, FlowNode } from './flow-node';
import { action, agent, exposed, flow, memory, model } from './http-flows';
import { type ModelRequest, type ModelServer, startModelServer } from './model-server';
import { type FlowHost, type NodeRed, type NodeRedOptions, startNodeRed } from './node-red';
import { freshStorageConfig, recycleStorage } from './storage';

type Properties = Record<string, unknown>;
type Body = Record<string, unknown>;

/** Changes to the usual flow: `agent` on POST /chat and its action node on POST /memory. */
export interface RigFlow {
  agent?: Properties;
  memory?: Properties;
  model?: Properties;
  action?: Properties;
  apiKey?: string;
  nodes?: (FlowNode | FlowNode[])[];
  credentials?: Credentials;
}

export function storageNode(id: string, config: StorageConfig): { node: FlowNode; credentials: Credentials } {
  const node = { id, type: 'agent-storage', engine: config.engine };
  if (config.engine === 'sqlite') return { node: { ...node, file: config.file }, credentials: {} };
  return { node, credentials: { [id]: { url: config.url } } };
}

/** A real Node-RED, a scripted model and a database on the engine under test. */
export class AgentRig<Host extends FlowHost = NodeRed> {
  storage!: StorageConfig;
  private readonly databases: StorageConfig[] = [];

  protected constructor(
    readonly nodeRed: Host,
    readonly server: ModelServer,
  ) {}

  static async start(options: NodeRedOptions = {}): Promise<AgentRig> {
    return new AgentRig(await startNodeRed({ flows: [], ...options }), await startModelServer());
  }

  /** Deploys on an empty database, with a model that answers "ok" and remembers no request. */
  async reset(changes: RigFlow = {}): Promise<void> {
    this.storage = await freshStorageConfig();
    this.databases.push({ ...this.storage });
    this.server.script(() => 'ok');
    await this.deploy(changes);
    this.server.requests.length = 0;
    this.server.rejections.length = 0;
  }

  deploy(changes: RigFlow = {}, type: 'full' | 'nodes' | 'flows' = 'full'): Promise<void> {
    const storage = storageNode('storage', this.storage);
    const flows = flow(
      storage.node,
      model(this.server.url, changes.model),
      memory({ storage: 'storage', ...changes.memory }),
      agent('agent', changes.agent),
      exposed('/chat', 'agent'),
      action('action', changes.action),
      exposed('/memory', 'action'),
      ...(changes.nodes ?? []),
    );
    const credentials = { model: { apiKey: changes.apiKey ?? '' }, ...storage.credentials, ...changes.credentials };
    return this.nodeRed.deploy(flows, type, credentials);
  }

  /** The message that came out, or `{ error: { code, message } }`. */
  async post(path: string, msg: Body): Promise<Body> {
    return (await this.nodeRed.post(path, msg)).body as Body;
  }

  send(payload: unknown, msg: Body = {}): Promise<Body> {
    return this.post('/chat', { payload, ...msg });
  }

  /** As `send`, but an error fails the test. */
  async say(payload: unknown, msg: Body = {}, path = '/chat'): Promise<Body> {
    const reply = await this.post(path, { payload, ...msg });
    assert.equal(typeof reply, 'object', String(reply));
    assert.equal(reply.error, undefined);
    return reply;
  }

  /** The action's result. An error fails the test. */
  async act(name: string, payload?: unknown, msg: Body = {}, path = '/memory'): Promise<unknown> {
    return (await this.say(payload, { action: name, ...msg }, path)).payload;
  }

  /** The latest request of a turn, as opposed to a background job's. */
  get prompt(): ModelRequest {
    // With `promptCache`, the date line is in the latest user message.
    const isTurn = ({ system, lastUser }: ModelRequest): boolean =>
      (system + lastUser).includes('Current date and time:');
    const request = this.server.requests.findLast(isTurn);
    assert.ok(request, 'The model got no turn.');
    return request;
  }

  /** The texts of the latest turn's messages. */
  get heard(): string[] {
    return this.prompt.messages.map((message) => message.text);
  }

  async dispose(): Promise<void> {
    await this.nodeRed.dispose();
    await this.server.close();
    this.databases.splice(0).forEach(recycleStorage);
  }
}
