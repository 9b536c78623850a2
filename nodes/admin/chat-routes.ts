import { parseAttachments } from '../../lib/agent/attachments/parse-attachments';
import type { SubmittedMessage } from '../../lib/agent/turn/turn-types';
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
import { readJson } from '../../lib/endpoint/read-json';
import { agentOf, type Route } from './route';

/** A file of the largest size, in base64. */
const MAX_BODY_BYTES = 36 * 2 ** 20;

const readChat = validator<
  { message: string } & Partial<
    Record<'sessionId' | 'userId' | 'userName' | 'groupId' | 'groups' | 'attachments', unknown>
  >
>({
  type: 'object',
  required: ['message'],
  properties: { message: { type: 'string' } },
});

function turnMessageOf(body: unknown): SubmittedMessage {
  const chat = readChat(body, 'body');
  const userId = parseUserId('The user id', chat.userId);
  return {
    text: chat.message,
    attachments: parseAttachments('body.attachments', chat.attachments),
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
      // Node-RED's own parser stops at 5 MB, and passes over this type.
      const isRaw = request.is('application/octet-stream');
      const body: unknown = isRaw ? await readJson(request, MAX_BODY_BYTES) : request.body;
      const result = await agentOf(request).submit(turnMessageOf(body), { origin: undefined });
      if (result.status === 'replied') return { agent: result.run, reply: result.output };
      return { agent: result.run, reviews: result.reviews.map(({ id, tool, input }) => ({ id, tool, input })) };
    },
  },
];
