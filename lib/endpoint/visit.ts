import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Agent } from '../agent/agent';
import type { KeyHolder } from './keys';

/** A request whose key is known and whose body has been read. */
export interface Visit {
  agent: Agent;
  holder: KeyHolder;
  request: IncomingMessage;
  response: ServerResponse;
  /** Undefined unless it is a POST. */
  body: unknown;
  /** The client has gone, or the endpoint has closed. */
  signal: AbortSignal;
}
