import type { Answer, Conversation, Protocol, StreamEvent } from './types';
import { BadRequest, type Content, parseArguments, piecesOf, textOf } from './wire';

const MAX_CACHE_MARKS = 4;

type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string; signature?: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown }
  | { type: 'tool_result'; tool_use_id: string; content: Content };

interface MessagesBody {
  max_tokens?: number;
  system?: Content;
  messages?: { role: 'user' | 'assistant'; content: string | Block[] }[];
  tools?: { name: string; input_schema: unknown }[];
  output_config?: { format?: { schema: unknown } };
}

function check(block: Block): void {
  if (block.type === 'text' && !block.text.trim()) throw new BadRequest('text content blocks must be non-empty');
  if (block.type === 'thinking' && !block.signature) throw new BadRequest('Invalid `signature` in `thinking` block');
  if (block.type === 'tool_use' && !/^[\w-]+$/.test(block.id)) {
    throw new BadRequest("tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'");
  }
}

function readMessage({ role, content }: NonNullable<MessagesBody['messages']>[number]): Conversation['messages'] {
  const blocks: Block[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  blocks.forEach(check);
  const text = textOf(blocks.filter((block) => block.type === 'text'));
  if (role === 'user') {
    const results = blocks
      .filter((block) => block.type === 'tool_result')
      .map((block) => ({ role: 'tool' as const, text: textOf(block.content), toolCallId: block.tool_use_id }));
    return results.length === blocks.length ? results : [...results, { role, text }];
  }
  const signature = blocks.find((block) => block.type === 'thinking')?.signature;
  const toolCalls = blocks
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }) => ({ id, name, input, ...(signature && { signature }) }));
  return [{ role, text, ...(toolCalls.length > 0 && { toolCalls }) }];
}

function read(body: MessagesBody): Conversation {
  if (!body.max_tokens) throw new BadRequest('max_tokens: Field required');
  if (JSON.stringify(body).split('"cache_control":').length - 1 > MAX_CACHE_MARKS) {
    throw new BadRequest('A maximum of 4 blocks with cache_control may be provided.');
  }
  const messages = (body.messages ?? []).flatMap(readMessage);
  const ids = messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id));
  if (new Set(ids).size < ids.length) throw new BadRequest('`tool_use` ids must be unique');
  const format = body.output_config?.format;
  return {
    messages: body.system ? [{ role: 'system', text: textOf(body.system) }, ...messages] : messages,
    tools: (body.tools ?? []).map(({ name, input_schema: schema }) => ({ name, schema })),
    format: format && { name: 'format', schema: format.schema },
  };
}

function blocksOf({ id, reasoning, text, toolCalls }: Answer): Block[] {
  const signature = toolCalls[0]?.signature;
  const blocks: Block[] = [];
  if (reasoning || signature) blocks.push({ type: 'thinking', thinking: reasoning ?? '', signature: signature ?? id });
  if (text) blocks.push({ type: 'text', text });
  for (const call of toolCalls) {
    blocks.push({ type: 'tool_use', id: call.id, name: call.name, input: parseArguments(call.arguments) });
  }
  return blocks;
}

function stopReason({ finish, toolCalls }: Answer): string {
  if (finish) return finish === 'length' ? 'max_tokens' : 'refusal';
  return toolCalls.length > 0 ? 'tool_use' : 'end_turn';
}

/** Here `input_tokens` leaves out what was cached. */
function wireUsage({ usage: { input, output, cached = 0 } }: Answer): object {
  return { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output };
}

function envelope(answer: Answer): object {
  return { type: 'message', id: `msg_${answer.id}`, role: 'assistant', model: answer.model, usage: wireUsage(answer) };
}

function plain(answer: Answer): unknown {
  return { ...envelope(answer), content: blocksOf(answer), stop_reason: stopReason(answer) };
}

function blockEvents(block: Block, index: number): StreamEvent[] {
  const event = (part: StreamEvent['part'], type: string, fields: object = {}): StreamEvent => ({
    part,
    data: { type: `content_block_${type}`, index, ...fields },
  });
  const framed = (empty: object, part: StreamEvent['part'], deltas: object[]): StreamEvent[] => [
    event('opening', 'start', { content_block: { ...block, ...empty } }),
    ...deltas.map((delta) => event(part, 'delta', { delta })),
    event('closing', 'stop'),
  ];
  if (block.type === 'thinking') {
    return framed({ thinking: '', signature: '' }, 'opening', [
      { type: 'thinking_delta', thinking: block.thinking },
      { type: 'signature_delta', signature: block.signature },
    ]);
  }
  if (block.type === 'tool_use') {
    return framed({ input: {} }, 'piece', [{ type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]);
  }
  const deltas = piecesOf(block.type === 'text' ? block.text : '').map((text) => ({ type: 'text_delta', text }));
  return framed({ text: '' }, 'piece', deltas);
}

function stream(answer: Answer): StreamEvent[] {
  const ending = { type: 'message_delta', delta: { stop_reason: stopReason(answer) }, usage: wireUsage(answer) };
  return [
    { part: 'opening', data: { type: 'message_start', message: { ...envelope(answer), content: [] } } },
    ...blocksOf(answer).flatMap(blockEvents),
    { part: 'closing', data: ending },
    { part: 'closing', data: { type: 'message_stop' } },
  ];
}

export const anthropicProtocol: Protocol = { name: 'anthropic', read, plain, stream };
