import { AgentError } from '../../common/agent-error';
import { Connection } from './connection';
import { readTools } from './read-tools';
import type { McpSettings } from './server-settings';

export interface ToolPreview {
  tools: { name: string; description: string; isReadOnly: boolean }[];
  problems: string[];
}

/** All of a server's tools, over a connection that ends with the answer, or when `signal` aborts. */
export async function previewTools(settings: McpSettings, signal: AbortSignal): Promise<ToolPreview> {
  const connection = new Connection(settings);
  signal.throwIfAborted();
  signal.addEventListener('abort', () => void connection.close());
  try {
    await connection.open();
    const { tools, problems } = readTools(await connection.listTools(), []);
    return { tools: tools.map(({ name, description, isReadOnly }) => ({ name, description, isReadOnly })), problems };
  } catch (error) {
    throw new AgentError('invalid-config', `The server cannot be used. ${connection.describe(error)}`);
  } finally {
    await connection.close();
  }
}
