import { readMcpDraft } from '../agent-mcp/mcp-draft';
import { isStdioAllowed } from '../agent-mcp/mcp-settings';
import { mayDeploy } from '../common/may-deploy';
import type { Route } from './route';

/** For the dialog of an MCP server. Listing names a host, so it needs `write`, and posts, to keep tokens out of logs. */
export const MCP_ROUTES: Route[] = [
  {
    method: 'get',
    path: 'mcp/settings',
    permission: 'view',
    handle: async ({ RED }) => ({ allowStdio: isStdioAllowed(RED) }),
  },
  {
    method: 'post',
    path: 'mcp/tools',
    permission: 'write',
    async handle(call) {
      const settings = readMcpDraft(call.RED, call.request.body);
      const left = new AbortController();
      call.response.once('close', () => left.abort());
      // Whoever may start a program here could deploy one too.
      if (settings.address.transport === 'stdio' && !(await mayDeploy(call))) return undefined;
      const { previewTools } = await import('../../lib/mcp/client/preview-tools.js');
      return previewTools(settings, left.signal);
    },
  },
];
