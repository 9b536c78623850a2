// A chat client that talks to the soak's agent-endpoint, with a key for each user.
import type { SoakMessage } from './messages';
import { USERS } from './plan';
import type { Outcome } from './probe';

export const ENDPOINT_PATH = '/ai';

interface Answer {
  choices: [{ message: { content: string } }];
  agent: { runId: string };
  error?: { code: string; message: string };
}

const keyOf = (userId: string): string => `the-soak-key-of-${userId}`;

export const ENDPOINT_KEYS = JSON.stringify(
  Array.from({ length: USERS }, (_, user) => ({ key: keyOf(`user-${user}`), userId: `user-${user}` })),
);

/** Undefined when no endpoint has the path, as in the midst of a deploy. */
export async function askEndpoint(url: string, message: SoakMessage): Promise<Outcome | undefined> {
  const { soakId, userId, sessionId, payload, attachments } = message;
  const files = attachments.map(({ filename, content }) => ({ type: 'file', file: { filename, file_data: content } }));
  const response = await fetch(`${url}${ENDPOINT_PATH}/v1/chat/completions`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${keyOf(userId)}`,
      'x-session-id': sessionId,
      'content-type': 'application/json',
      connection: 'close',
    },
    body: JSON.stringify({
      model: 'agent',
      messages: [{ role: 'user', content: [{ type: 'text', text: payload }, ...files] }],
    }),
  });
  const text = await response.text();
  if (response.status === 404) return undefined;
  const { error, agent, choices } = JSON.parse(text) as Answer;
  if (error) return { soakId, code: error.code, message: error.message };
  return { soakId, runId: agent.runId, text: choices[0].message.content };
}
