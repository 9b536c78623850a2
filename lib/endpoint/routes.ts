import { unescape } from 'node:querystring';
import { findModel, modelsOf } from './chat/models';
import { serveChat } from './chat/serve-chat';
import { identify } from './identify';
import { Refusal } from './refusal';
import { sendJson } from './send-json';
import type { Visit } from './visit';

export interface Offer {
  chat: boolean;
  mcp: 'off' | 'read' | 'write';
}

export interface Route {
  protocol: 'openai' | 'mcp';
  /** Without it, any. */
  method?: 'GET' | 'POST';
  serve(visit: Visit): Promise<void> | void;
}

const ONE_MODEL = '/v1/models/';

function chatRouteAt(path: string): Omit<Route, 'protocol'> | undefined {
  if (path === '/v1/chat/completions') return { method: 'POST', serve: serveChat };
  if (path === '/v1/models')
    return {
      method: 'GET',
      serve: ({ agent, response }) => sendJson(response, 200, { object: 'list', data: modelsOf(agent) }),
    };
  if (!path.startsWith(ONE_MODEL)) return undefined;
  const name = unescape(path.slice(ONE_MODEL.length));
  return { method: 'GET', serve: ({ agent, response }) => sendJson(response, 200, findModel(agent, name)) };
}

function switchedOff(protocol: Route['protocol'], what: string): Route {
  return {
    protocol,
    serve() {
      throw new Refusal(404, 'not_found', `This endpoint does not serve ${what}. Switch it on in the node's dialog.`);
    },
  };
}

/** What is served at a path below the endpoint's own. Any other path is left to Node-RED. */
export function routeAt(path: string, { chat, mcp: access }: Offer): Route | undefined {
  if (path !== '/mcp') {
    const route = chatRouteAt(path);
    return route && (chat ? { protocol: 'openai', ...route } : switchedOff('openai', 'chat'));
  }
  if (access === 'off') return switchedOff('mcp', 'MCP');
  return {
    protocol: 'mcp',
    // It keeps no sessions and sends no events, which is what the other methods are for.
    method: 'POST',
    async serve({ holder, ...visit }) {
      const identity = identify(visit.agent, holder, visit.request.headers, undefined);
      const { serveMemory } = await import('../mcp/serve-memory.js');
      await serveMemory({ ...visit, ...identity, access });
    },
  };
}
