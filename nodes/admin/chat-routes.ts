import type { TurnMessage } from '../../lib/agent/turn/turn-types';
import {
  amongGroups,
  callerOf,
  parseGroups,
  parseId,
  parseName,
  parseSessionId,
  parseUserId,
} from '../../lib/common/ids';
import { validator } from '../../lib/common/validator';
import { agentOf, type Route } from './route';

const readChat = validator<
  { message: string } & Partial<Record<'sessionId' | 'userId' | 'userName' | 'groupId' | 'groups', unknown>>
>({
  type: 'object',
  required: ['message'],
  properties: { message: { type: 'string' } },
});

function turnMessageOf(body: unknown): TurnMessage {
  const chat = readChat(body, 'body');
  const userId = parseUserId('The user id', chat.userId);
  return {
    text: chat.message,
    caller: amongGroups(
      callerOf(parseSessionId(chat.sessionId, userId), userId),
      parseId('The group id', chat.groupId),
      parseGroups('The list of groups', chat.groups),
    ),
    userName: parseName('The user name', chat.userName),
    quiet: true,
  };
}

export const CHAT_ROUTES: Route[] = [
  {
    method: 'post',
    path: 'agents/:nodeId/chat',
    permission: 'write',
    async handle({ request }) {
      const result = await agentOf(request).submit(turnMessageOf(request.body), { origin: undefined });
      if (result.status === 'replied') return { agent: result.run, reply: result.output };
      return { agent: result.run, reviews: result.reviews.map(({ id, tool, input }) => ({ id, tool, input })) };
    },
  },
];
