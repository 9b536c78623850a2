import type { NodeAPI } from 'node-red';
import { memoryChanges } from '../../lib/worker/storage-client';

export = function register(RED: NodeAPI): void {
  RED.plugins.registerPlugin('agent-memory-panel', { type: 'agent-memory' });
  // This reaches every open editor, whatever its permissions, so it says only that something changed.
  memoryChanges.on('change', ({ agentId, topic }) =>
    RED.comms.publish('agent-memory/changed', { agentId, topic }, false),
  );
};
