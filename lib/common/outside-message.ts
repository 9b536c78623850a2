import type { AgentError, ErrorCode } from './agent-error';

const WITHHELD: Partial<Record<ErrorCode, string>> = {
  'storage-error': "The agent's memory cannot be reached. Node-RED's log says why.",
  'internal-error': "The request failed unexpectedly. Node-RED's log says why.",
};

/** What the holder of an endpoint's key is told: the full message may name a file, a host or our code. */
export function outsideMessageOf({ code, message }: AgentError): string {
  return WITHHELD[code] ?? message;
}
