import { choice, proposing, seconds, text } from '../common/property-table';

export const MCP_PROPERTIES = {
  name: text(),
  transport: choice('http', 'stdio'),
  url: text(),
  command: text(),
  args: text(),
  tools: text(),
  approval: proposing(choice('none', 'writes', 'all'), 'writes'),
  timeout: seconds(30),
};

/** `tokenUrl` is the address that the token was entered for. */
export const MCP_CREDENTIALS = {
  token: { type: 'password' },
  tokenUrl: { type: 'text' },
  env: { type: 'password' },
} as const;
