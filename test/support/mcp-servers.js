const { randomUUID } = require('node:crypto');
const { once } = require('node:events');
const { createServer } = require('node:http');
const { Server } = require('@modelcontextprotocol/sdk/server/index.js');
const { SSEServerTransport } = require('@modelcontextprotocol/sdk/server/sse.js');
const { StreamableHTTPServerTransport } = require('@modelcontextprotocol/sdk/server/streamableHttp.js');
const { CallToolRequestSchema, ListToolsRequestSchema } = require('@modelcontextprotocol/sdk/types.js');

/** The program of one of MCP's reference servers: everything, filesystem or memory. */
const referenceProgram = (name) => require.resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);

/** The reference server "everything". Its own launcher would listen on every interface. */
async function everything() {
  const reference = await import('@modelcontextprotocol/server-everything/dist/server/index.js');
  const { server, cleanup } = reference.createServer();
  server.server.onclose = () => cleanup();
  return server.server;
}

/** What no reference server does. `tools` maps a name to its listing and its `run`, and may change. */
function scripted(tools, pageSize = 100) {
  return () => {
    const server = new Server({ name: 'scripted', version: '1' }, { capabilities: { tools: { listChanged: true } } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const all = Object.entries(tools).map(([name, { run: _run, ...listing }]) => ({
        name,
        inputSchema: { type: 'object' },
        ...listing,
      }));
      const end = Number(params?.cursor ?? 0) + pageSize;
      return { tools: all.slice(end - pageSize, end), nextCursor: end < all.length ? String(end) : undefined };
    });
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
      const result = await tools[params.name].run(params.arguments, extra);
      return typeof result === 'string' ? { content: [{ type: 'text', text: result }] } : result;
    });
    return server;
  };
}

/** Serves a server for each session on loopback, over Streamable HTTP or, with `sse`, only the older transport. */
async function serveMcp(makeServer, { sse = false, token, port = 0 } = {}) {
  const sessions = new Map();
  const heard = [];
  async function handle(request, response) {
    heard.push(request.headers.authorization);
    if (token && request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    const id = request.headers['mcp-session-id'] ?? new URL(request.url, 'http://x').searchParams.get('sessionId');
    if (id ? !sessions.has(id) : sse && request.method !== 'GET') return response.writeHead(404).end();
    if (id) return sessions.get(id)[sse ? 'handlePostMessage' : 'handleRequest'](request, response);
    const fresh = randomUUID();
    const transport = sse
      ? new SSEServerTransport('/messages', response)
      : new StreamableHTTPServerTransport({ sessionIdGenerator: () => fresh });
    sessions.set(transport.sessionId ?? fresh, transport);
    await (await makeServer()).connect(transport);
    return sse || transport.handleRequest(request, response);
  }
  const http = createServer(handle).listen(port, '127.0.0.1');
  await once(http, 'listening');
  return {
    heard,
    sessions,
    port: http.address().port,
    url: `http://127.0.0.1:${http.address().port}/mcp`,
    /** As if its process had died. */
    async close() {
      http.close();
      http.closeAllConnections();
      await Promise.all([...sessions.values()].map((transport) => transport.close()));
    },
  };
}

/** `serveMcp`, closed after each test. */
function useMcpServers() {
  const started = [];
  afterEach(() => Promise.all(started.splice(0).map((server) => server.close())));
  return async (...settings) => {
    started.push(await serveMcp(...settings));
    return started.at(-1);
  };
}

/** Node-RED takes a name that equals an id for a reference to that node, so the name is in capitals. */
const mcpNode = (id, properties) => ({ id, type: 'agent-mcp', name: id.toUpperCase(), ...properties });

module.exports = { everything, mcpNode, referenceProgram, scripted, useMcpServers };
