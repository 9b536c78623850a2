import type { Node, NodeAPI } from 'node-red';
import { AgentError } from '../../lib/common/agent-error';
import { callerOf, parseSessionId, parseUserId } from '../../lib/common/ids';
import type { Caller } from '../../lib/memory/memory-ref';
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

/** Reads the session and user of a message, as the `sessionId` and `userId` properties say. */
export function callerReader(
  RED: NodeAPI,
  node: Node,
  sessionId: TypedSetting,
  userId: TypedSetting,
): (msg: Message) => Promise<MessageIds> {
  checkSessionType(sessionId);
  const session = sessionId.type === 'auto' ? undefined : typedProperty(RED, node, sessionId);
  const user = typedProperty(RED, node, userId);

  return async (msg) => {
    const rawUser = await user.read(msg);
    const rawSession = session ? await session.read(msg) : msg.sessionId;
    function givenIds(): ReturnType<MessageIds['givenIds']> {
      const userId = parseUserId(`The user id in ${user.source}`, rawUser);
      return { userId, sessionId: parseSessionId(rawSession, userId) };
    }
    function caller(): Caller {
      const { sessionId, userId } = givenIds();
      if (sessionId === null && session) {
        throw new AgentError(
          'session-required',
          `There is no session id in ${session.source}. Set it, or set the node's session to "auto".`,
        );
      }
      return callerOf(sessionId, userId);
    }
    return { givenIds, caller };
  };
}
