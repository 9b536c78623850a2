import type { FlowToolCall } from '../../lib/agent/tools/flow-tool';
import type { Message } from '../common/typed-property';

/** Ties a message in a tool's flow to its call. It is apart from `msg.agent`, which an agent in that flow replaces. */
export const TOOL_CALL_PROPERTY = '_agentToolCall';

/** The ids are also where an action node in the tool's flow looks for them by default. */
export function toolMessage({ input, run, caller, userName }: FlowToolCall, token: string): Message {
  return {
    payload: structuredClone(input),
    agent: structuredClone(run),
    sessionId: run.sessionId,
    userId: run.userId ?? undefined,
    ...(run.groupId !== undefined && { groupId: run.groupId }),
    ...(caller.groups && { groups: [...caller.groups] }),
    userName: userName ?? undefined,
    [TOOL_CALL_PROPERTY]: token,
  };
}
