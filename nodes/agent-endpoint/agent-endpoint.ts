import type { Node, NodeAPI, NodeDef } from 'node-red';
import type { Agent } from '../../lib/agent/agent';
import { type AgentError, InternalError } from '../../lib/common/agent-error';
import { Endpoint } from '../../lib/endpoint/endpoint';
import { Keys } from '../../lib/endpoint/keys';
import { ConfigReader, invalidConfig } from '../common/config-reader';
import { configure } from '../common/configured';
import { placementOf } from '../common/placement';
import { deployment, followDeploys } from '../deployment';
import { Mounts } from './mount';
import { ENDPOINT_PROPERTIES, plainPath } from './properties';

const keyUpdates = new Set<() => void>();

/** A partial deploy through the Admin API can change a credential and leave its node running. */
function followKeys(RED: NodeAPI, node: Node, endpoint: Endpoint): void {
  let current: unknown = null;
  function update(): void {
    const { keys: credential } = (RED.nodes.getCredentials(placementOf(node).canvasId) ?? {}) as { keys?: unknown };
    if (credential === current) return;
    current = credential;
    endpoint.setKeys(new Keys([]));
    configure(node, () => {
      const keys = new Keys(credential);
      endpoint.setKeys(keys);
      node.status(keys.count > 0 ? {} : { fill: 'yellow', shape: 'ring', text: 'no keys' });
      if (keys.hasWeakKey) node.warn('A key is short enough to be guessed. Make a new one in the dialog.');
    });
  }
  update();
  keyUpdates.add(update);
  node.on('close', () => keyUpdates.delete(update));
}

function open(RED: NodeAPI, node: Node, config: ConfigReader<typeof ENDPOINT_PROPERTIES>, mounts: Mounts): void {
  const { httpNodeRoot, httpNodeAuth } = RED.settings as {
    httpNodeRoot?: string | false;
    httpNodeAuth?: { user?: string };
  };
  if (httpNodeRoot === false)
    throw invalidConfig('Node-RED serves no HTTP for flows: httpNodeRoot is false in settings.js.');
  const [agentId] = config.ids('agent');
  if (!agentId) throw invalidConfig('"agent" is blank. Choose the agent that this endpoint serves.');
  const path = plainPath(config.text('path'));
  if (path === undefined)
    throw invalidConfig('"path" must be a plain path, such as /agent: letters, digits, "-" and "/".');

  const findAgent = async (signal: AbortSignal): Promise<Agent> => {
    await deployment.whenAtRest(signal);
    const agent = deployment.findAgent(placementOf(node), agentId);
    if (agent) return agent;
    throw invalidConfig("The endpoint's agent is not running. Enable or mend it, or choose another in the endpoint.");
  };
  const onFailure = (error: AgentError): void =>
    node.error(error instanceof InternalError ? error.stack : error.message);
  const endpoint = new Endpoint({ chat: config.flag('chat'), mcp: config.choice('mcp'), findAgent, onFailure });
  const unmount = mounts.add(path, endpoint);
  node.on('close', () => {
    unmount();
    endpoint.close();
  });

  followKeys(RED, node, endpoint);
  if (httpNodeAuth?.user)
    node.warn('httpNodeAuth in settings.js takes the Authorization header, so no request can bring its key here.');
}

export = function register(RED: NodeAPI): void {
  const mounts = new Mounts(RED);
  RED.events.on('flows:started', () => keyUpdates.forEach((update) => update()));
  function AgentEndpointNode(this: Node, config: NodeDef): void {
    RED.nodes.createNode(this, config);
    followDeploys(RED);
    configure(this, () => open(RED, this, new ConfigReader(ENDPOINT_PROPERTIES, config), mounts));
  }
  RED.nodes.registerType('agent-endpoint', AgentEndpointNode, { credentials: { keys: { type: 'password' } } });
};
