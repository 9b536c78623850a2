import type { DataContent, ModelMessage } from 'ai';
import type { ModelCall } from '../model-types';
import type { Prompt, PromptMessage } from '../providers/provider-types';

type AssistantParts = (PromptMessage & { role: 'assistant' })['content'];
type MessagePart = Exclude<ModelMessage['content'], string>[number];

function dataOf(data: DataContent | URL): Uint8Array | string | URL {
  return data instanceof ArrayBuffer ? new Uint8Array(data) : data;
}

/** A file is bytes, base64 or a URL for the provider to fetch. Nothing is downloaded here. */
function partOf(part: MessagePart): object {
  if (part.type === 'image') return { type: 'file', data: dataOf(part.image), mediaType: part.mediaType ?? 'image/*' };
  return part.type === 'file' ? { ...part, data: dataOf(part.data) } : part;
}

function messageOf(message: ModelMessage): PromptMessage {
  if (message.role === 'system') return message;
  const parts: MessagePart[] =
    typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content;
  return { ...message, content: parts.map(partOf) } as PromptMessage;
}

export function promptOf({ system, messages }: Pick<ModelCall, 'system' | 'messages'>): Prompt {
  const prompt = messages.map(messageOf);
  return system ? [{ role: 'system', content: system }, ...prompt] : prompt;
}

export function mapAssistantParts(prompt: Prompt, change: (parts: AssistantParts) => AssistantParts): Prompt {
  return prompt.map((message) =>
    message.role === 'assistant' ? { ...message, content: change(message.content) } : message,
  );
}
