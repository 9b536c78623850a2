import { setMaxListeners } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Agent } from '../agent/agent';
import { AgentError, toAgentError } from '../common/agent-error';
import { LIMITS } from '../common/limits';
import { sendEvent } from './chat/completion';
import { Keys } from './keys';
import { readJson } from './read-json';
import { Refusal } from './refusal';
import { type Offer, type Route, routeAt } from './routes';
import { sendJson } from './send-json';

/** A client that is cut off while it still sends never reads why, so the rest is thrown away for this long. */
const LINGER_MS = 5_000;

export interface EndpointOptions extends Offer {
  /** Asked for each request: a deploy may have replaced the agent. */
  findAgent(signal: AbortSignal): Promise<Agent>;
  /** A failure that is not the client's. */
  onFailure(error: AgentError): void;
}

type Request = IncomingMessage & { body?: unknown };

export type Handler = (request: Request, response: ServerResponse) => void;

function discardBody(request: IncomingMessage): void {
  if (request.complete) return;
  const timer = setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref();
  request.resume().once('close', () => clearTimeout(timer));
}

function refuse(response: ServerResponse, { protocol }: Route, refusal: Refusal): void {
  if (!response.headersSent) {
    // The model has been tried again already, and another try could run a tool twice.
    const retry = refusal.code !== 'busy' && { 'x-should-retry': 'false' };
    const body = protocol === 'mcp' ? refusal.asJsonRpc : refusal.asOpenAi;
    return sendJson(response, refusal.status, body, { ...retry, ...refusal.headers });
  }
  if (protocol === 'openai') sendEvent(response, refusal.asOpenAi);
  response.end();
}

/** Serves one agent over HTTP, to those who have a key. */
export class Endpoint {
  private keys = new Keys([]);
  private readonly open = new Set<AbortController>();

  constructor(private readonly options: EndpointOptions) {}

  /** For a path below the endpoint's own, if that is served. */
  handlerAt(path: string): Handler | undefined {
    const route = routeAt(path, this.options);
    if (!route) return undefined;
    return (request, response) => {
      const controller = new AbortController();
      setMaxListeners(0, controller.signal);
      response.once('close', () => {
        if (!response.writableEnded) controller.abort(new AgentError('interrupted', 'The client went away.'));
      });
      this.open.add(controller);
      void this.serve(route, request, response, controller.signal)
        .catch((thrown: unknown) => this.fail(route, request, response, thrown))
        .finally(() => this.open.delete(controller));
    };
  }

  /** No request outlasts its key. */
  setKeys(keys: Keys): void {
    this.keys = keys;
    this.close();
  }

  /** Ends the requests under way. */
  close(): void {
    const reason = new AgentError('interrupted', 'The endpoint was stopped or redeployed. Send the request again.');
    for (const controller of this.open) controller.abort(reason);
  }

  private async serve(route: Route, request: Request, response: ServerResponse, signal: AbortSignal): Promise<void> {
    const holder = this.keys.holderOf(request.headers.authorization);
    if (!holder) {
      const message =
        'The key is missing or not known. Send one of the endpoint\'s keys as "Authorization: Bearer <key>".';
      throw new Refusal(401, 'invalid_api_key', message, { 'www-authenticate': 'Bearer' });
    }
    if (route.method && route.method !== request.method)
      throw new Refusal(405, 'method_not_allowed', `Use ${route.method} for this route.`, { allow: route.method });
    let body: unknown;
    // An application that embeds Node-RED may have read the body with a parser of its own.
    if (request.method === 'POST')
      body = request.readableEnded ? request.body : await readJson(request, LIMITS.endpointRequestBytes);
    const agent = await this.options.findAgent(signal);
    signal.throwIfAborted();
    await route.serve({ agent, holder, request, response, body, signal });
  }

  private fail(route: Route, request: IncomingMessage, response: ServerResponse, thrown: unknown): void {
    const refusal = Refusal.of(thrown);
    if (refusal.status >= 500 && refusal.code !== 'interrupted') this.options.onFailure(toAgentError(thrown));
    refuse(response, route, refusal);
    discardBody(request);
  }
}
