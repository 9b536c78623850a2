import type { MessageParts } from '../../agent/attachments/attachment';
import type { BroughtConversation } from '../../agent/turn/brought/brought-types';
import { AgentError } from '../../common/agent-error';
import { type JsonObject, toJson } from '../../common/json';
import { checkLength, LIMITS } from '../../common/limits';
import type { ToolDefinition } from '../../model/model-types';
import { readMessages } from './read-messages';
import type { ChatRequest } from './request-schema';

export interface Chat {
  message: MessageParts;
  brought: BroughtConversation;
}

function schemaOf(what: string, given: object | null | undefined): JsonObject {
  return { type: 'object', ...(toJson(what, given ?? {}) as JsonObject) };
}

function toolsOf({ tools, tool_choice: choice }: ChatRequest): Pick<BroughtConversation, 'tools' | 'mustCallTool'> {
  const all = (tools ?? []).map(({ function: { name, description, parameters } }): ToolDefinition => ({
    name,
    description: description ?? '',
    schema: { properties: {}, ...schemaOf(`The parameters of "${name}"`, parameters) },
  }));
  if (new Set(all.map(({ name }) => name)).size < all.length)
    throw new AgentError('invalid-input', 'Two of the tools have the same name.');
  checkLength('The list of tools', JSON.stringify(all), LIMITS.messageChars);
  if (!choice || choice === 'auto' || choice === 'none')
    return { tools: choice === 'none' ? [] : all, mustCallTool: false };
  const chosen = choice === 'required' ? all : all.filter(({ name }) => name === choice.function.name);
  if (chosen.length === 0) throw new AgentError('invalid-input', 'tool_choice asks for a tool that is not in tools.');
  return { tools: chosen, mustCallTool: true };
}

/** A request as the new message, and the conversation that the client brings with it. */
export function readChat(request: ChatRequest, userId: string | null): Chat {
  const { instruction, earlier, latest } = readMessages(request.messages, userId);
  checkLength('The system message', instruction, LIMITS.messageChars);
  const { type = 'text', json_schema: format } = request.response_format ?? {};
  return {
    message: latest.message,
    brought: {
      instruction,
      turns: earlier,
      digest: latest.digest,
      steps: latest.events,
      ...toolsOf(request),
      replySchema: type === 'text' ? undefined : schemaOf('response_format', format?.schema),
    },
  };
}
