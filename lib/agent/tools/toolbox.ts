import { AgentError } from '../../common/agent-error';
import type { Caller } from '../../common/ids';
import { addMcpTools } from '../../mcp/client/offer-tools';
import { type AgentHandle, conversationWith } from '../agent-handle';
import type { TurnResult } from '../turn/turn-types';
import type { FlowTool } from './flow-tool';
import { memoryTools } from './memory/memory-tools';
import type { OfferedTool, Toolbox, ToolOutcome } from './offered-tool';
import { describedAs, distinctToolName } from './tool-names';
import { UserSchema } from './user-schema';

let subAgentParameters: UserSchema | undefined;

/** A deploy may have replaced or removed the node while the model was thinking. */
function stillThere<T>(node: T | undefined): T {
  if (node) return node;
  throw new AgentError('invalid-config', 'The tool is no longer deployed.');
}

function offerFlowTool(agent: AgentHandle, { settings }: FlowTool): OfferedTool {
  const { nodeId, label, description, parameters, approval } = settings;
  return {
    id: nodeId,
    parameters,
    approval,
    description: describedAs(label, description) || label,
    run(input, { journal, heldSessions, signal }) {
      const call = {
        input,
        run: journal.info,
        caller: journal.state.caller,
        userName: journal.state.userName,
        heldSessions,
        signal,
      };
      return stillThere(agent.findTool(nodeId)).call(call);
    },
  };
}

function outcomeOf(result: TurnResult): ToolOutcome {
  if (result.status === 'paused') return { subRun: result.state, reviews: result.reviews };
  return typeof result.output === 'string' ? result.output : JSON.stringify(result.output);
}

function offerSubAgent(agent: AgentHandle, { placement: { nodeId }, settings }: AgentHandle): OfferedTool {
  subAgentParameters ??= new UserSchema('message', {
    type: 'object',
    properties: {
      message: { type: 'string', description: 'The task or question, with all that the agent needs to know' },
    },
    required: ['message'],
  });
  return {
    id: nodeId,
    parameters: subAgentParameters,
    description: describedAs(settings.name, settings.description) || `Ask the agent "${settings.name}".`,
    async run(input, { journal, origin, heldSessions, signal }) {
      const { caller, userName, metadata, runId } = journal.state;
      const message = { text: (input as { message: string }).message, caller, userName, metadata, callerRunId: runId };
      return outcomeOf(
        await stillThere(agent.findAgent(nodeId)).submit(message, {
          origin,
          heldSessions,
          signal,
          isSubAgentCall: true,
        }),
      );
    },
    async resume(subRun, answers, { origin, heldSessions, signal }) {
      return outcomeOf(
        await stillThere(agent.findAgent(nodeId)).resume(subRun, answers, {
          origin,
          heldSessions,
          signal,
          isSubAgentCall: true,
        }),
      );
    },
  };
}

/** The agent's tools as deployed now, under valid and distinct names. */
export function toolboxOf(agent: AgentHandle, caller: Caller, warn: (message: string) => void): Toolbox {
  const toolbox = memoryTools(agent, conversationWith(agent, caller).audience);
  const missing = (what: string, id: string): void =>
    warn(
      `The ${what} "${agent.nameOf(id)}" is not running and was left out. Enable or mend it, or take it off the agent's list.`,
    );
  for (const id of agent.settings.toolIds) {
    const tool = agent.findTool(id);
    if (tool) toolbox.set(distinctToolName(tool.settings.label, toolbox), offerFlowTool(agent, tool));
    else missing('tool', id);
  }
  for (const id of agent.settings.subAgentIds) {
    const subAgent = agent.findAgent(id);
    if (subAgent) toolbox.set(distinctToolName(subAgent.settings.name, toolbox), offerSubAgent(agent, subAgent));
    else missing('sub-agent', id);
  }
  addMcpTools(toolbox, agent, warn);
  return toolbox;
}
