import { Client, type ClientConfig } from 'pg';
import type { Change } from '../engine';

export const CHANGE_CHANNEL = 'agent_memory_changes';
const RECONNECT_MS = 2_000;

/** Hears other instances' changes on a connection of its own, for as long as it takes. Returns the way to stop. */
export function listenForChanges(config: ClientConfig, onChange: (change: Change) => void): () => Promise<void> {
  let client: Client;
  let retry: NodeJS.Timeout | undefined;
  let stopped = false;

  function connect(): void {
    const current = new Client(config);
    client = current;
    current.on('error', () => void current.end());
    current.once('end', () => {
      if (!stopped) retry = setTimeout(connect, RECONNECT_MS);
    });
    current.on('notification', ({ payload = '' }) => {
      const [, topic, agentId] = /^(conversation|graph):(.+)$/s.exec(payload) ?? [];
      if (agentId) onChange({ agentId, topic: topic as Change['topic'] });
    });
    current
      .connect()
      .then(() => current.query(`listen ${CHANGE_CHANNEL}`))
      .catch(() => current.end());
  }

  connect();
  return async () => {
    stopped = true;
    clearTimeout(retry);
    await client.end();
  };
}
