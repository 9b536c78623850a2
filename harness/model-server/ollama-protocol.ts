import { isRecord } from '../../lib/common/json';
import { checkGrammar } from './check-conversation';
import type { Answer, Conversation, Protocol, StreamEvent } from './types';
import { BadRequest, parseArguments, piecesOf, tokensIn } from './wire';

const DEFAULT_CONTEXT = 4096;

interface OllamaBody {
  messages?: {
    role: Conversation['messages'][number]['role'];
    content?: unknown;
    tool_calls?: { id?: string; function: { name: string; arguments: unknown } }[];
    tool_call_id?: string;
  }[];
  tools?: { function: { name: string; parameters: { properties?: object } } }[];
  format?: unknown;
  truncate?: boolean;
  options?: { num_ctx?: unknown };
}

function read(body: OllamaBody): Conversation {
  const messages = (body.messages ?? []).map(({ role, content = '', tool_calls: calls, tool_call_id: toolCallId }) => {
    if (typeof content !== 'string') throw new BadRequest('A message content must be a string.');
    const toolCalls = calls?.map(({ id = '', function: { name, arguments: input } }) => {
      if (!isRecord(input)) throw new BadRequest('The arguments of a tool call must be an object.');
      return { id, name, input };
    });
    return { role, text: content, ...(toolCalls?.length && { toolCalls }), ...(toolCallId && { toolCallId }) };
  });
  const tools = (body.tools ?? []).map(({ function: { name, parameters } }) => {
    if (!Object.values(parameters.properties ?? {}).every(isRecord)) {
      throw new BadRequest("A tool's property must be described by an object.");
    }
    return { name, schema: parameters };
  });
  const context = body.options?.num_ctx ?? DEFAULT_CONTEXT;
  if (!Number.isInteger(context)) throw new BadRequest('option "num_ctx" must be of type integer');
  if (body.truncate === false && tokensIn(messages) > Number(context)) {
    throw new BadRequest('the input length exceeds the context length');
  }
  checkGrammar(body.format);
  return { messages, tools, format: body.format ? { name: 'format', schema: body.format } : undefined };
}

function line({ model }: Answer, message: object): object {
  return { model, message: { role: 'assistant', content: '', ...message }, done: false };
}

function ending({ finish, usage }: Answer): object {
  return { done: true, done_reason: finish ?? 'stop', prompt_eval_count: usage.input, eval_count: usage.output };
}

function wireCalls({ toolCalls }: Answer): object[] {
  return toolCalls.map(({ id, name, arguments: text }) => ({
    id,
    function: { name, arguments: parseArguments(text) },
  }));
}

function plain(answer: Answer): unknown {
  const calls = wireCalls(answer);
  const message = { content: answer.text, thinking: answer.reasoning, ...(calls.length > 0 && { tool_calls: calls }) };
  return { ...line(answer, message), ...ending(answer) };
}

function stream(answer: Answer): StreamEvent[] {
  const event = (part: StreamEvent['part'], message: object): StreamEvent => ({ part, data: line(answer, message) });
  return [
    ...piecesOf(answer.reasoning ?? '').map((thinking) => event('opening', { thinking })),
    ...piecesOf(answer.text).map((content) => event('piece', { content })),
    ...wireCalls(answer).map((call) => event('piece', { tool_calls: [call] })),
    { part: 'closing', data: { ...line(answer, {}), ...ending(answer) } },
  ];
}

export const ollamaProtocol: Protocol = { name: 'ollama', read, plain, stream };
