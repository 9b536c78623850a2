import { join } from 'node:path';
import { request } from 'undici';
import { action, agent, exposed, flow, memory, model } from '../../harness/http-flows';
import type { FlowHost } from '../../harness/node-red';
import { scratchFolder } from '../../harness/storage';
import type { NamedModel } from '../common/named-model';

/** A model behind files may take hours. */
const TIMEOUT_SECONDS = 86_400;

/** Agents side by side on one empty database, each with its action node. */
export class Agents {
  private readonly file = join(scratchFolder(), 'memory.sqlite');

  constructor(
    private readonly nodeRed: FlowHost,
    private readonly chosen: NamedModel & { maxOutputTokens?: number; temperature?: number },
    private readonly ids: string[],
  ) {}

  deploy(properties: Record<string, unknown>): Promise<void> {
    const { apiKey, ...settings } = this.chosen;
    const nodes = flow(
      { id: 'storage', type: 'agent-storage', engine: 'sqlite', file: this.file },
      model(settings.baseUrl, settings),
      memory({ storage: 'storage', scope: 'user' }),
      ...this.ids.flatMap((id) => [
        agent(id, { timeout: TIMEOUT_SECONDS, memoryTools: 'off', ...properties }),
        exposed(`/chat/${id}`, id),
        action(`${id}-action`, { agent: id, learn: true }),
        exposed(`/memory/${id}`, `${id}-action`),
      ]),
    );
    return this.nodeRed.deploy(nodes, 'full', { model: { apiKey } });
  }

  say<Reply = string>(id: string, payload: string, msg: object = {}): Promise<Reply> {
    return this.post(`/chat/${id}`, { payload, ...msg });
  }

  act<Result>(id: string, name: string, payload?: unknown): Promise<Result> {
    return this.post(`/memory/${id}`, { action: name, payload });
  }

  private async post<Payload>(path: string, msg: object): Promise<Payload> {
    const { body } = await request(this.nodeRed.url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ userId: 'speaker', sessionId: 'conversation', ...msg }),
      headersTimeout: 0,
      reset: true,
    });
    const { payload, error } = (await body.json()) as { payload: Payload; error?: { message: string } };
    if (error) throw new Error(`${path}: ${error.message}`);
    return payload;
  }
}
