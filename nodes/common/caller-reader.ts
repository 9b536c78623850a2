import type { Node, NodeAPI } from 'node-red';
import { findOpenCall } from '../../lib/agent/tools/flow-tool';
import { AgentError } from '../../lib/common/agent-error';
import {
  amongGroups,
  callerOf,
  groupOfSession,
  parseGroups,
  parseId,
  parseSessionId,
  parseUserId,
  sessionOfGroup,
} from '../../lib/common/ids';
import type { Caller } from '../../lib/memory/memory-ref';
import { TOOL_CALL_PROPERTY } from '../agent-tool/tool-message';
import { invalidConfig, type TypedSetting } from './config-reader';
import { type Message, typedProperty } from './typed-property';

/** Both throw for ids that cannot be used, so an action that needs none never asks. */
export interface MessageIds {
  givenIds(): { sessionId: string | null; userId: string | null };
  caller(): Caller;
}

/** A hand-written id with no type is that id, unless taking it so would plainly merge everyone's conversations. */
function checkSessionType({ value, isTypeSaved }: TypedSetting): void {
  if (isTypeSaved || !/^(msg|flow|global|env|payload)\./.test(value)) return;
  throw invalidConfig(`"sessionId" looks like a property, but has no "sessionIdType". Set that to msg, for example.`);
}

export type AddressSettings = Record<'sessionId' | 'userId' | 'groupId' | 'groups', TypedSetting>;

export function addressSettings(config: { typed(name: keyof AddressSettings): TypedSetting }): AddressSettings {
  return {
    sessionId: config.typed('sessionId'),
    userId: config.typed('userId'),
    groupId: config.typed('groupId'),
    groups: config.typed('groups'),
  };
}

/** Reads who a message is from and where it was said, as the node's properties say. */
export function callerReader(
  RED: NodeAPI,
  node: Node,
  settings: AddressSettings,
): (msg: Message) => Promise<MessageIds> {
  checkSessionType(settings.sessionId);
  const session = settings.sessionId.type === 'auto' ? undefined : typedProperty(RED, node, settings.sessionId);
  const user = typedProperty(RED, node, settings.userId);
  const group = typedProperty(RED, node, settings.groupId);
  const groups = typedProperty(RED, node, settings.groups);
  const isGroupsText = ['str', 'env'].includes(settings.groups.type);

  return async (msg) => {
    const rawUser = await user.read(msg);
    const rawSession = session ? await session.read(msg) : msg.sessionId;
    const [rawGroup, rawGroups] = [await group.read(msg), await groups.read(msg)];
    // A tool's flow stays in the group of the turn that called it, even through a node that knows of no groups.
    const calling = findOpenCall(msg[TOOL_CALL_PROPERTY])?.caller;
    const groupId = (): string | null =>
      groupOfSession(calling?.sessionId ?? null) ?? parseId(`The groupId in ${group.source}`, rawGroup);
    function givenIds(): ReturnType<MessageIds['givenIds']> {
      const userId = parseUserId(`The user id in ${user.source}`, rawUser);
      const inGroup = groupId();
      return { userId, sessionId: inGroup === null ? parseSessionId(rawSession, userId) : sessionOfGroup(inGroup) };
    }
    function caller(): Caller {
      const { sessionId, userId } = givenIds();
      if (sessionId === null && session) {
        throw new AgentError(
          'session-required',
          `There is no session id in ${session.source}. Set it, or set the node's session to "auto".`,
        );
      }
      const listed =
        isGroupsText && typeof rawGroups === 'string' ? rawGroups.split(',').map((id) => id.trim()) : rawGroups;
      return amongGroups(
        callerOf(sessionId, userId),
        groupId(),
        parseGroups(`The list of groups in ${groups.source}`, listed),
      );
    }
    return { givenIds, caller };
  };
}
