import { checkGrammar } from './check-conversation';
import type { Answer, Conversation, NamedSchema, Protocol, StreamEvent, ToolCall } from './types';
import { BadRequest, type Content, parseArguments, piecesOf, textOf } from './wire';

interface WireCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
  extra_content?: { google?: { thought_signature?: string } };
}

interface ChatBody {
  messages?: { role: string; content: Content; tool_calls?: WireCall[]; tool_call_id?: string }[];
  tools?: { function: { name: string; parameters: unknown; strict?: boolean } }[];
  response_format?: { json_schema?: NamedSchema };
  stream_options?: { include_usage?: boolean };
}

function readCall(call: WireCall): ToolCall {
  const signature = call.extra_content?.google?.thought_signature;
  const input = parseArguments(call.function.arguments);
  return { id: call.id, name: call.function.name, input, ...(signature && { signature }) };
}

function read(body: ChatBody): Conversation {
  const messages = (body.messages ?? []).map((message): Conversation['messages'][number] => {
    const { role, tool_calls: calls } = message;
    const text = textOf(message.content);
    if (role === 'system' || role === 'developer') return { role: 'system', text };
    if (role === 'user') return { role, text };
    if (role === 'tool') return { role, text, toolCallId: message.tool_call_id };
    if (role === 'assistant') return { role, text, ...(calls?.length && { toolCalls: calls.map(readCall) }) };
    throw new BadRequest(`Unknown role "${role}".`);
  });
  const tools = (body.tools ?? []).map(({ function: { name, parameters, strict } }) => ({
    name,
    schema: parameters,
    strict,
  }));
  checkGrammar(body.response_format?.json_schema?.schema);
  return { messages, tools, format: body.response_format?.json_schema };
}

function wireCalls(answer: Answer): WireCall[] {
  return answer.toolCalls.map((call) => ({
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: call.arguments },
    ...(call.signature && { extra_content: { google: { thought_signature: call.signature } } }),
  }));
}

function finishReason(answer: Answer): string {
  if (answer.finish) return answer.finish;
  return answer.toolCalls.length > 0 ? 'tool_calls' : 'stop';
}

function wireUsage({ usage: { input, output, cached = 0 } }: Answer): object {
  const details = { prompt_tokens_details: { cached_tokens: cached } };
  return { prompt_tokens: input, completion_tokens: output, total_tokens: input + output, ...details };
}

function envelope(answer: Answer, object: string): object {
  return { id: `chatcmpl-${answer.id}`, object, created: Math.floor(Date.now() / 1000), model: answer.model };
}

function plain(answer: Answer): unknown {
  const calls = wireCalls(answer);
  const message = {
    role: 'assistant',
    content: calls.length > 0 ? answer.text || null : answer.text,
    reasoning_content: answer.reasoning,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  const choices = [{ index: 0, message, finish_reason: finishReason(answer) }];
  return { ...envelope(answer, 'chat.completion'), choices, usage: wireUsage(answer) };
}

function stream(answer: Answer, body: ChatBody): StreamEvent[] {
  const head = envelope(answer, 'chat.completion.chunk');
  const chunk = (part: StreamEvent['part'], delta: object, finish: string | null = null): StreamEvent => ({
    part,
    data: { ...head, choices: [{ index: 0, delta, finish_reason: finish }] },
  });
  const usage: StreamEvent = { part: 'closing', data: { ...head, choices: [], usage: wireUsage(answer) } };
  return [
    chunk('opening', { role: 'assistant', content: '' }),
    ...piecesOf(answer.reasoning ?? '').map((piece) => chunk('opening', { reasoning_content: piece })),
    ...piecesOf(answer.text).map((content) => chunk('piece', { content })),
    ...wireCalls(answer).map((call, index) => chunk('piece', { tool_calls: [{ index, ...call }] })),
    chunk('closing', {}, finishReason(answer)),
    ...(body.stream_options?.include_usage ? [usage] : []),
    { part: 'closing', data: '[DONE]' },
  ];
}

export const chatProtocol: Protocol = { name: 'chat', read, plain, stream };
