import type { Node, NodeAPI } from 'node-red';
import { ACTION_NAMES, runAction } from '../../lib/actions/run-action';
import type { Agent } from '../../lib/agent/agent';
import { isForgottenCall } from '../../lib/agent/tools/flow-tool';
import type { Progress } from '../../lib/worker/protocol';
import { TOOL_CALL_PROPERTY } from '../agent-tool/tool-message';
import { addressSettings, callerReader } from '../common/caller-reader';
import { type ConfigReader, invalidConfig, oneOfChoices, type TypedSetting } from '../common/config-reader';
import { showError } from '../common/configured';
import { nodeNameOf } from '../common/node-name';
import { type Exchange, Outlet } from '../common/outlet';
import { placementOf } from '../common/placement';
import { progressStatus } from '../common/progress-status';
import { reportable } from '../common/report-error';
import { outputWriter } from '../common/typed-property';
import { withUserRemedy } from '../common/user-remedy';
import { deployment, misconfiguredAgents } from '../deployment';
import { ACTION_PROPERTIES } from './properties';

/** Runs an action for each message of an `agent-memory-action` node. */
export class ActionController {
  private readonly agentNodeId: string;
  private readonly action: string;
  private readonly learn: boolean;
  private readonly readIds: ReturnType<typeof callerReader>;
  private readonly writeOutput: ReturnType<typeof outputWriter>;
  private readonly outlet: Outlet;
  private readonly userId: TypedSetting;
  private hasStatus = false;

  constructor(
    private readonly RED: NodeAPI,
    private readonly node: Node,
    config: ConfigReader<typeof ACTION_PROPERTIES>,
  ) {
    const [agentNodeId] = config.ids('agent');
    if (!agentNodeId) throw invalidConfig('"agent" is blank. Choose the agent whose memory this node uses.');
    this.agentNodeId = agentNodeId;
    this.action = config.text('action') && oneOfChoices('action', config.text('action'), ACTION_NAMES);
    this.userId = config.typed('userId');
    this.learn = config.flag('learn');
    this.readIds = callerReader(RED, node, addressSettings(config));
    this.writeOutput = outputWriter(RED, config.text('output'));
    this.outlet = new Outlet(RED, node);
    node.status({});
  }

  async receive(exchange: Exchange): Promise<void> {
    const { msg } = exchange;
    const onProgress = (progress: Progress): void => {
      this.hasStatus = true;
      this.node.status(progressStatus(progress));
    };
    try {
      const ids = await this.readIds(msg);
      await deployment.whenAtRest();
      const isForgotten = isForgottenCall(msg[TOOL_CALL_PROPERTY]);
      const request = {
        ...ids,
        isForgotten,
        agent: this.agent(),
        payload: msg.payload,
        filename: msg.filename,
        learn: this.learn,
        onProgress,
      };
      const result = await runAction(this.action || msg.action, request);
      if (result !== undefined) this.writeOutput(msg, result);
    } catch (thrown) {
      const error = withUserRemedy(reportable(this.node, thrown), this.userId);
      this.hasStatus = true;
      if (this.outlet.isOpen) showError(this.node, error);
      return this.outlet.fail(exchange, error);
    }
    if (this.hasStatus) this.node.status({});
    this.hasStatus = false;
    await this.outlet.succeed(exchange, [msg]);
  }

  private agent(): Agent {
    const agent = deployment.findAgent(placementOf(this.node), this.agentNodeId);
    if (agent) return agent;
    const reason = misconfiguredAgents.get(this.agentNodeId)?.message ?? 'Enable it, or choose another in this node.';
    throw invalidConfig(`The agent "${nodeNameOf(this.RED, this.agentNodeId)}" is not running. ${reason}`);
  }
}
