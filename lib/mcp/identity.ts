/** How this package introduces itself to the other end, as a client and as a server. */
export const IDENTITY = { name: 'node-red-contrib-agent-memory', version: '1' };
