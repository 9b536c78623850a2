import { followCopies } from '../sharing/follow-copies';
import { MoveFollower } from '../sharing/move-follower';
import { outputCount } from './agent-outputs';
import { idsOf, isLocked, nodesOfType } from './flow-nodes';
import { MemoryKeeper } from './memory-keeper';
import { watchFlows } from './watch-flows';

/** Whether the node has to be drawn again. */
function fitOutputs(agent: Red.Node): boolean {
  const outputs = outputCount(agent.id, agent);
  if (outputs === agent.outputs || isLocked(agent)) return false;
  Object.assign(agent, { outputs, resize: true, dirty: true });
  return true;
}

/** Whether the node has to be drawn again. */
function revalidate(node: Red.Node): boolean {
  const before = String(node.validationErrors);
  RED.editor.validateNode(node);
  if (String(node.validationErrors) === before) return false;
  node.dirty = true;
  return true;
}

/** Node-RED counts no list among a config node's users, and would call the servers unused. */
function countServerUsers(agents: Red.Node[]): void {
  for (const server of nodesOfType('agent-mcp')) {
    const users = agents.filter((agent) => idsOf(agent.mcpServers).includes(server.id));
    const isSame =
      users.length === server.users?.length && users.every((user, at) => user.id === server.users?.[at]?.id);
    (server.__node__ ?? server).users = users;
    if (!isSame) RED.events.emit('nodes:change', server);
  }
}

/**
 * An agent's outputs, shares and validity depend on other nodes. They are worked out again after every edit instead of
 * being recorded with it, which keeps them right through undo and redo too. Returns the function that stops it.
 */
export function keepAgentsCurrent(): () => void {
  const moves = new MoveFollower();
  const memories = new MemoryKeeper();
  function update(): void {
    const agents = nodesOfType('agent');
    moves.follow(agents);
    memories.follow(agents);
    countServerUsers(agents);
    const redrawn = [...agents.map(fitOutputs), ...[...agents, ...nodesOfType('agent-memory-action')].map(revalidate)];
    if (redrawn.includes(true)) RED.view.redraw(true);
  }
  // Undo can bring back a wire on an output that has gone since.
  function makeRoomFor({ source, sourcePort }: Red.Link): void {
    if (source.type === 'agent' && sourcePort >= (source.outputs ?? 0)) fitOutputs(source);
  }
  const forgetMoves = (): void => moves.clear();

  const stops = [watchFlows(update), followCopies()];
  RED.events.on('links:add', makeRoomFor);
  RED.events.on('workspace:clear', forgetMoves);
  return () => {
    stops.forEach((stop) => stop());
    RED.events.off('links:add', makeRoomFor);
    RED.events.off('workspace:clear', forgetMoves);
  };
}
