import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../lib/common/agent-error';
import type { StorageConfig } from '../../lib/storage/engine';
import { storageNode } from '../../harness/agent-rig';
import type { FlowNode } from '../../harness/flow-node';
import { action, agent, flow, memory, model } from '../../harness/http-flows';
import { type NodeRed, startNodeRed } from '../../harness/node-red';
import { userDirWithProbe } from '../../harness/probe-user-dir';
import { askEndpoint, ENDPOINT_KEYS, ENDPOINT_PATH } from './endpoint-client';
import type { SoakMessage } from './messages';
import { type Disruption, MODELS, TOKEN_LIMIT } from './plan';
import { LEDGER_FILE, type Outcome } from './probe';

const PATIENCE_MS = 120_000;

const GROUPS = { groupId: 'groupId', groupIdType: 'msg', groups: 'groups', groupsType: 'msg' };

const AGENT = {
  ...GROUPS,
  mcpServers: ['mcp'],
  context: 'summary',
  contextSize: 2,
  persistentMemoryEnabled: true,
  recallEnabled: true,
  graphTool: true,
  fallbackModel: 'fallback',
  tokenLimit: TOKEN_LIMIT,
  attachments: 'attachments',
  attachmentsType: 'msg',
  timeout: 5,
  wires: [['reply']],
};

/** How a request ended: with an outcome, cut off by our own kill, or neither. */
export type Ending = 'outcome' | 'killed' | { lost: string };

export interface ServerUrls {
  model: string;
  mcp: string;
}

function soakFlow(urls: ServerUrls, storage: FlowNode, revision: number): FlowNode[] {
  const nodes = flow(
    storage,
    model(urls.model, { model: MODELS.main, promptCache: true }),
    model(urls.model, { id: 'fallback', model: MODELS.fallback, promptCache: true }),
    model(urls.model, { id: 'embedder' }),
    model(urls.model, { id: 'reranker' }),
    memory({ storage: storage.id, scope: 'user', embeddingModel: 'embedder', rerankModel: 'reranker' }),
    // A partial deploy restarts only what has changed.
    agent('agent', { ...AGENT, systemInstruction: `You are revision ${revision}.` }),
    { id: 'reply', type: 'debug', active: false },
    { id: 'catch', type: 'catch', scope: ['agent'] },
    { id: 'endpoint', type: 'agent-endpoint', agent: 'agent', path: ENDPOINT_PATH },
    action('action', GROUPS),
    { id: 'action-catch', type: 'catch', scope: ['action'] },
  );
  return [...nodes, { id: 'mcp', type: 'agent-mcp', name: 'Catalogue', transport: 'http', url: urls.mcp, timeout: 2 }];
}

/** One Node-RED process under the soak. */
export class Instance {
  private revision = 0;
  private kills = 0;
  private restarting: Promise<void> | undefined;
  private deploying: Promise<void> | undefined;
  private readonly endpointOutcomes: Outcome[] = [];

  private constructor(
    readonly nodeRed: NodeRed,
    private readonly flowAt: (revision: number) => FlowNode[],
  ) {}

  static async start(urls: ServerUrls, storage: StorageConfig): Promise<Instance> {
    const { node, credentials: ofStorage } = storageNode('storage', storage);
    const credentials = { ...ofStorage, endpoint: { keys: ENDPOINT_KEYS } };
    const flowAt = (revision: number): FlowNode[] => soakFlow(urls, node, revision);
    const userDir = userDirWithProbe(join(__dirname, 'probe'));
    writeFileSync(join(userDir, LEDGER_FILE), '');
    return new Instance(await startNodeRed({ userDir, flows: flowAt(0), credentials }), flowAt);
  }

  async send(message: SoakMessage): Promise<Ending> {
    while (this.restarting) await this.restarting;
    const { kills } = this;
    const answered = (message.viaEndpoint ? this.sendToEndpoint(message) : this.sendToNode(message)).catch(
      (error: unknown): Ending => (this.kills > kills ? 'killed' : { lost: messageOf(error) }),
    );
    return Promise.race([
      answered,
      sleep(PATIENCE_MS, { lost: `nothing for ${PATIENCE_MS / 1000} s` }, { ref: false }),
    ]);
  }

  async redeploy(type: Exclude<Disruption, 'kill'>): Promise<void> {
    this.deploying = this.nodeRed.deploy(this.flowAt(++this.revision), type);
    await this.deploying;
    this.deploying = undefined;
  }

  async killAndRestart(whileDown: () => void): Promise<void> {
    this.kills += 1;
    this.restarting = this.nodeRed.kill().then(whileDown).then(this.nodeRed.restart);
    await this.restarting;
    this.restarting = undefined;
  }

  outcomes(): Outcome[] {
    const lines = readFileSync(join(this.nodeRed.userDir, LEDGER_FILE), 'utf8').split('\n');
    // The last piece is empty, or a line that a kill cut short.
    return [...lines.slice(0, -1).map((line) => JSON.parse(line) as Outcome), ...this.endpointOutcomes];
  }

  private async sendToNode(message: SoakMessage): Promise<Ending> {
    const { status } = await this.nodeRed.post('/soak', message);
    return status === 200 ? 'outcome' : { lost: `status ${status}` };
  }

  /** Like any HTTP node, an endpoint is away during a deploy, and its client asks again. */
  private async sendToEndpoint(message: SoakMessage): Promise<Ending> {
    const { revision, deploying } = this;
    const outcome = await askEndpoint(this.nodeRed.url, message);
    if (outcome) {
      this.endpointOutcomes.push(outcome);
      return 'outcome';
    }
    if (!deploying && revision === this.revision) return { lost: 'status 404' };
    await this.deploying;
    return this.sendToEndpoint(message);
  }
}
