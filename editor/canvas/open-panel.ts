export function openPanel(nodeId: string, tab: 'graph' | 'sharing'): void {
  RED.events.emit('agent-memory:open', { nodeId, tab });
}
