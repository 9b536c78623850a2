import type { Request, Response } from 'express';
import type { NodeAPI } from 'node-red';
import type { Agent } from '../../lib/agent/agent';
import { deployment, misconfiguredAgents } from '../deployment';

export interface RouteCall {
  RED: NodeAPI;
  request: Request;
  /** Only for a route that streams its answer. Any other returns what is to be sent as JSON. */
  response: Response;
}

export interface Route {
  method: 'get' | 'post' | 'put' | 'delete';
  /** Below `agent-memory/`, such as "agents/:nodeId/facts". */
  path: string;
  permission: 'view' | 'write';
  handle(call: RouteCall): Promise<unknown>;
}

/** A failure that only the admin API has. */
export class RouteError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** The running agent that the path's `:nodeId` names. */
export function agentOf({ params }: Request): Agent {
  const nodeId = params.nodeId ?? '';
  const agent = deployment.agents.get(nodeId);
  if (agent) return agent;
  const problem = misconfiguredAgents.get(nodeId)?.message;
  if (problem) throw new RouteError(409, 'invalid-config', problem);
  throw new RouteError(404, 'not-deployed', 'This agent is not running. Enable it and deploy the flow.');
}
