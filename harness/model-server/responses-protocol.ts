import type { Answer, Conversation, NamedSchema, Protocol, StreamEvent } from './types';
import { BadRequest, type Content, parseArguments, piecesOf, textOf } from './wire';

type InputItem =
  | { type?: 'message'; role: 'system' | 'developer' | 'user' | 'assistant'; content: Content }
  | { type: 'function_call'; call_id: string; name: string; arguments: string }
  | { type: 'function_call_output'; call_id: string; output: Content }
  | { type: 'reasoning'; id: string; encrypted_content?: string | null }
  | { type: 'item_reference'; id: string };

interface ResponsesBody {
  input?: string | InputItem[];
  instructions?: string;
  previous_response_id?: string;
  tools?: { name: string; parameters: unknown; strict?: boolean }[];
  text?: { format?: NamedSchema & { type: string } };
}

type OutputItem = { id: string } & (
  | { type: 'reasoning'; encrypted_content: string; summary: { type: 'summary_text'; text: string }[] }
  | { type: 'message'; role: 'assistant'; content: [{ type: 'output_text'; text: string; annotations: [] }] }
  | { type: 'function_call'; call_id: string; name: string; arguments: string; status: 'completed' }
);

function notStored(id: string): BadRequest {
  return new BadRequest(`Item with id '${id}' not found. This server stores nothing.`);
}

/** Folds the items of one model step into one assistant message, as Chat Completions has it. */
function readItems(items: InputItem[]): Conversation['messages'] {
  const messages: Conversation['messages'] = [];
  let signature: string | undefined;
  for (const item of items) {
    const previous = messages.at(-1);
    if (item.type === 'item_reference') throw notStored(item.id);
    if (item.type === 'reasoning') {
      if (!item.encrypted_content) throw notStored(item.id);
      signature = item.encrypted_content;
      continue;
    }
    if (item.type === 'function_call') {
      const input = parseArguments(item.arguments);
      const call = { id: item.call_id, name: item.name, input, ...(signature && { signature }) };
      if (previous?.role === 'assistant') previous.toolCalls = [...(previous.toolCalls ?? []), call];
      else messages.push({ role: 'assistant', text: '', toolCalls: [call] });
    } else if (item.type === 'function_call_output') {
      messages.push({ role: 'tool', text: textOf(item.output), toolCallId: item.call_id });
    } else if (item.role === 'assistant') {
      if (previous?.toolCalls) previous.text += textOf(item.content);
      else messages.push({ role: 'assistant', text: textOf(item.content) });
      continue;
    } else {
      messages.push({ role: item.role === 'user' ? 'user' : 'system', text: textOf(item.content) });
    }
    signature = undefined;
  }
  return messages;
}

function read(body: ResponsesBody): Conversation {
  if (body.previous_response_id) throw notStored(body.previous_response_id);
  const items: InputItem[] =
    typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : (body.input ?? []);
  const instructions: InputItem[] = body.instructions ? [{ role: 'system', content: body.instructions }] : [];
  const format = body.text?.format;
  return {
    messages: readItems([...instructions, ...items]),
    tools: (body.tools ?? []).map(({ name, parameters, strict }) => ({ name, schema: parameters, strict })),
    format: format?.type === 'json_schema' ? format : undefined,
  };
}

function outputOf(answer: Answer): OutputItem[] {
  const { id, reasoning, text, toolCalls } = answer;
  const items: OutputItem[] = [];
  if (reasoning) {
    const summary = [{ type: 'summary_text' as const, text: reasoning }];
    items.push({ type: 'reasoning', id: `rs_${id}`, encrypted_content: `sealed-${id}`, summary });
  }
  if (text || toolCalls.length === 0) {
    const part = { type: 'output_text' as const, text, annotations: [] as [] };
    items.push({ type: 'message', id: `msg_${id}`, role: 'assistant', content: [part] });
  }
  for (const [index, call] of toolCalls.entries()) {
    if (call.signature) {
      items.push({ type: 'reasoning', id: `rs_${id}_${index}`, encrypted_content: call.signature, summary: [] });
    }
    const fields = { call_id: call.id, name: call.name, arguments: call.arguments };
    items.push({ type: 'function_call', id: `fc_${id}_${index}`, status: 'completed', ...fields });
  }
  return items;
}

function envelope(answer: Answer): object {
  return {
    id: `resp_${answer.id}`,
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model: answer.model,
  };
}

function plain(answer: Answer): unknown {
  const { input, output, cached = 0 } = answer.usage;
  const reason = answer.finish === 'length' ? 'max_output_tokens' : answer.finish;
  return {
    ...envelope(answer),
    status: reason ? 'incomplete' : 'completed',
    incomplete_details: reason ? { reason } : null,
    output: outputOf(answer),
    usage: {
      input_tokens: input,
      output_tokens: output,
      total_tokens: input + output,
      input_tokens_details: { cached_tokens: cached },
    },
  };
}

function itemEvents(item: OutputItem, index: number): StreamEvent[] {
  const event = (part: StreamEvent['part'], type: string, fields: object): StreamEvent => ({
    part,
    data: { type: `response.${type}`, item_id: item.id, output_index: index, ...fields },
  });
  const added = (empty: object): StreamEvent => event('opening', 'output_item.added', { item: { ...item, ...empty } });
  const done = event('closing', 'output_item.done', { item });
  if (item.type === 'function_call') {
    return [added({ arguments: '' }), event('piece', 'function_call_arguments.delta', { delta: item.arguments }), done];
  }
  if (item.type === 'message') {
    const pieces = piecesOf(item.content[0].text).map((delta) => event('piece', 'output_text.delta', { delta }));
    return [added({ content: [] }), ...pieces, done];
  }
  const summary = item.summary.flatMap(({ text }) => [
    event('opening', 'reasoning_summary_part.added', { summary_index: 0 }),
    event('opening', 'reasoning_summary_text.delta', { summary_index: 0, delta: text }),
    event('opening', 'reasoning_summary_part.done', { summary_index: 0 }),
  ]);
  return [added({ summary: [] }), ...summary, done];
}

function stream(answer: Answer): StreamEvent[] {
  const ending = answer.finish ? 'response.incomplete' : 'response.completed';
  return [
    { part: 'opening', data: { type: 'response.created', response: envelope(answer) } },
    ...outputOf(answer).flatMap(itemEvents),
    { part: 'closing', data: { type: ending, response: plain(answer) } },
  ];
}

export const responsesProtocol: Protocol = { name: 'responses', read, plain, stream };
