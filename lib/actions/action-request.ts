import { admittedConversation, type AgentHandle } from '../agent/agent-handle';
import { validator } from '../common/validator';
import { holderOf } from '../memory/audience';
import type { Caller, Conversation } from '../memory/memory-ref';
import type { Progress } from '../worker/protocol';

export interface ActionRequest {
  agent: AgentHandle;
  payload: unknown;
  /** Functions, because only some actions fail for a missing id. */
  caller(): Caller;
  /** The ids that were really given, with no default session. */
  givenIds(): { sessionId: string | null; userId: string | null };
  /** `msg.filename`, which names a document that comes as a Buffer or as text. */
  filename?: unknown;
  /** Whether `messages.add` also queues extraction. */
  learn?: boolean;
  /** The message belongs to a tool call of someone who has been forgotten since. */
  isForgotten?: boolean;
  onProgress?: (progress: Progress) => void;
}

export type Action = (request: ActionRequest) => Promise<unknown>;

export function conversationOf({ agent, caller }: ActionRequest): Conversation {
  return admittedConversation(agent, caller());
}

/** For the actions that cannot do without a user under User scope. */
export function userConversationOf(request: ActionRequest): Conversation {
  const conversation = conversationOf(request);
  holderOf(conversation.audience);
  return conversation;
}

/** Arguments that are all optional. An Inject node's timestamp, or any other payload that is no object, means none. */
export function optionalArguments<T extends object>(
  properties: Record<keyof T, object>,
  { closed = false } = {},
): (payload: unknown) => Partial<T> {
  const check = validator<Partial<T>>({ type: 'object', properties, additionalProperties: !closed });
  return (payload) =>
    typeof payload === 'object' && payload !== null && !Array.isArray(payload) ? check(payload) : {};
}

/** A whole number, also as the text that a query string or a form gives. */
export const COUNT = {
  description: 'a whole number',
  type: ['integer', 'string'],
  minimum: 1,
  pattern: '^[1-9]\\d{0,8}$',
};
