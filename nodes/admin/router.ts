import type { Request, Response } from 'express';
import type { NodeAPI } from 'node-red';
import { AgentError, type ErrorCode, InternalError, messageOf } from '../../lib/common/agent-error';
import { KEY_ROUTES } from '../agent-endpoint/key-routes';
import { AGENT_ROUTES } from './agent-routes';
import { CHAT_ROUTES } from './chat-routes';
import { DOCUMENT_ROUTES } from './document-routes';
import { EMBEDDING_ROUTES } from './embedding-routes';
import { FACT_ROUTES } from './fact-routes';
import { GRAPH_ROUTES } from './graph-routes';
import { LIFECYCLE_ROUTES } from './lifecycle-routes';
import { MCP_ROUTES } from './mcp-routes';
import { MODEL_ROUTES } from './model-routes';
import { type Route, RouteError } from './route';
import { SESSION_ROUTES } from './session-routes';
import { STORE_ROUTES } from './store-routes';
import { WHY_ROUTES } from './why-routes';

/** Every admin route. One gets its permission check only by being listed here. */
export const ROUTES: Route[] = [
  ...AGENT_ROUTES,
  ...STORE_ROUTES,
  ...MODEL_ROUTES,
  ...MCP_ROUTES,
  ...KEY_ROUTES,
  ...FACT_ROUTES,
  ...SESSION_ROUTES,
  ...WHY_ROUTES,
  ...CHAT_ROUTES,
  ...EMBEDDING_ROUTES,
  ...GRAPH_ROUTES,
  ...DOCUMENT_ROUTES,
  ...LIFECYCLE_ROUTES,
];

const STATUS_BY_CODE: Record<ErrorCode, number> = {
  'invalid-input': 400,
  'invalid-config': 400,
  'session-required': 400,
  'user-required': 400,
  'secret-refused': 400,
  'review-not-found': 404,
  busy: 409,
  'limit-exceeded': 413,
  'model-error': 502,
  'max-iterations': 502,
  'storage-error': 503,
  interrupted: 503,
  timeout: 504,
  'internal-error': 500,
};

function failureOf(RED: NodeAPI, error: unknown): RouteError {
  if (error instanceof RouteError) return error;
  if (error instanceof InternalError) RED.log.error(`agent-memory: ${error.stack}`);
  if (error instanceof AgentError) return new RouteError(STATUS_BY_CODE[error.code], error.code, error.message);
  RED.log.error(`agent-memory: ${error instanceof Error ? error.stack : messageOf(error)}`);
  return new RouteError(500, 'unexpected', "The request failed unexpectedly. See Node-RED's log.");
}

async function serve(RED: NodeAPI, route: Route, request: Request, response: Response): Promise<void> {
  try {
    response.set('Cache-Control', 'no-store');
    const result = await route.handle({ RED, request, response });
    if (!response.headersSent) response.json(result === undefined ? {} : result);
  } catch (error) {
    // Half of a download must not look like the whole.
    if (response.headersSent) return void response.destroy();
    const { status, code, message } = failureOf(RED, error);
    response.status(status).json({ error: { code, message } });
  }
}

export function addAdminRoutes(RED: NodeAPI): void {
  for (const route of ROUTES) {
    const guard = RED.auth.needsPermission(`agent-memory.${route.permission}`);
    RED.httpAdmin[route.method](
      `/agent-memory/${route.path}`,
      guard,
      (request, response) => void serve(RED, route, request, response),
    );
  }
}
