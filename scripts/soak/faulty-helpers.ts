// The servers that a turn can do without: their failures may cost a warning, and never a reply.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Fault } from '../../harness/model-server/types';
import type { Findings } from './findings';
import { chance, type Plan } from './plan';

export const MCP_TOOL = 'look_up';
export const HELPERS = ['embedding', 'reranking', 'MCP'] as const;

const FAULTS: Fault[] = [{ status: 500 }, { raw: '<html>' }, { hang: true }];
const FAILS_EVERY = 25;
/** Early, so that a short run meets a fault of each server. */
const FIRST_TO_FAIL = 5;

/** Says for each call of a server whether it fails, and how. */
export function faultsOf(helper: (typeof HELPERS)[number], plan: Plan, findings: Findings): () => Fault | undefined {
  let calls = 0;
  return () => {
    findings.count(`${helper}: calls`);
    if (++calls % FAILS_EVERY !== FIRST_TO_FAIL) return undefined;
    findings.count(`${helper}: faults`);
    return FAULTS[Math.floor(chance(plan, helper, calls) * FAULTS.length)];
  };
}

function lookUpServer(findings: Findings): Server {
  const server = new Server({ name: 'soak', version: '1' }, { capabilities: { tools: {} } });
  const inputSchema = { type: 'object', properties: { marker: { type: 'string' } } } as const;
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ name: MCP_TOOL, inputSchema }] }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    findings.count('MCP: tools run');
    return { content: [{ type: 'text', text: `Found ${params.arguments?.marker}` }] };
  });
  return server;
}

export async function startFaultyMcp(plan: Plan, findings: Findings): Promise<{ url: string; close(): void }> {
  const nextFault = faultsOf('MCP', plan, findings);
  const http = createServer((request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const fault = nextFault();
    if (fault) return void (fault.hang || response.writeHead(fault.status ?? 200).end(fault.raw));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    void lookUpServer(findings)
      .connect(transport)
      .then(() => transport.handleRequest(request, response));
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    close: () => http.close().closeAllConnections(),
  };
}
