import type { JsonObject } from '../../../common/json';
import type { EventBody } from '../../../memory/events/event-types';
import type { ToolDefinition } from '../../../model/model-types';
import type { MessageParts } from '../../attachments/attachment';

/** A user's message and what followed it, as a chat client tells them. */
export interface BroughtTurn {
  /** Null before the first user message, where an assistant may have greeted. */
  message: MessageParts | null;
  events: EventBody[];
  /** Of the conversation up to the user's message. */
  digest: string;
}

/** What a chat client sends beside the new message. It takes the place of the stored history. */
export interface BroughtConversation {
  /** Its system messages. */
  instruction: string;
  turns: BroughtTurn[];
  /** Of the conversation up to the new message. */
  digest: string;
  /** The calls of its tools since the new message, with their results. */
  steps: EventBody[];
  tools: ToolDefinition[];
  mustCallTool: boolean;
  /** The JSON Schema that the reply is to follow. */
  replySchema?: JsonObject;
}
