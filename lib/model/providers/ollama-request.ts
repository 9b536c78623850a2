import { isRecord } from '../../common/json';
import { ModelError } from '../model-error';
import type { ModelSettings } from '../model-types';
import { contextTokensOf } from '../prompt-gauge';
import type { PromptMessage, ProviderCall } from './provider-types';

type Part = Exclude<PromptMessage['content'], string>[number];

function joined(parts: Part[], type: 'text' | 'reasoning', separator = ''): string {
  return parts.flatMap((part) => (part.type === type ? [part.text] : [])).join(separator);
}

function imageOf({ data, mediaType }: Part & { type: 'file' }): string {
  if (mediaType.startsWith('image/') && !(data instanceof URL)) {
    return typeof data === 'string' ? data : Buffer.from(data).toString('base64');
  }
  const message = `Ollama takes no files but images, given as bytes. Leave out the ${mediaType} file, or use another provider.`;
  throw new ModelError('refused', message, { brief: 'request not supported' });
}

function messagesOf({ role, content }: PromptMessage): object[] {
  if (typeof content === 'string') return [{ role, content }];
  const parts: Part[] = content;
  if (role === 'tool') {
    return parts
      .filter((part) => part.type === 'tool-result')
      .map(({ toolCallId, toolName, output }) => {
        const value = 'value' in output ? output.value : output.reason;
        const text = typeof value === 'string' ? value : JSON.stringify(value);
        return { role, content: text, tool_name: toolName, tool_call_id: toolCallId };
      });
  }
  const images = parts.filter((part) => part.type === 'file').map(imageOf);
  const calls = parts
    .filter((part) => part.type === 'tool-call')
    .map(({ toolCallId, toolName, input }) => ({ id: toolCallId, function: { name: toolName, arguments: input } }));
  return [
    {
      role,
      content: joined(parts, 'text', role === 'user' ? '\n\n' : ''),
      thinking: joined(parts, 'reasoning') || undefined,
      images: images.length > 0 ? images : undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    },
  ];
}

/** JSON Schema allows `true` for "any value", and Ollama refuses it. */
function withObjectProperties(schema: unknown): object {
  if (!isRecord(schema)) return {};
  if (!isRecord(schema.properties)) return schema;
  const allowed = Object.entries(schema.properties).filter(([, child]) => child !== false);
  return { ...schema, properties: Object.fromEntries(allowed.map(([name, it]) => [name, withObjectProperties(it)])) };
}

export function ollamaRequest({ prompt, tools, format, onText }: ProviderCall, settings: ModelSettings): object {
  const { options, ...extraBody } = settings.extraBody;
  const functions = tools.map(({ name, description, schema }) => ({
    type: 'function',
    function: { name, description, parameters: withObjectProperties(schema) },
  }));
  return {
    model: settings.model,
    messages: prompt.flatMap(messagesOf),
    tools: functions.length > 0 ? functions : undefined,
    format: format?.schema,
    stream: onText !== undefined,
    // Otherwise Ollama drops, in silence, what does not fit: first from the prompt, then while it writes.
    truncate: false,
    shift: false,
    ...extraBody,
    options: {
      num_ctx: contextTokensOf(settings),
      num_predict: settings.maxOutputTokens,
      temperature: settings.temperature,
      ...(isRecord(options) && options),
    },
  };
}
