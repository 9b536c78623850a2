import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { ToolCall } from '../../agent/turn/turn-types';
import type { CallUsage } from '../../memory/events/event-types';
import { sendJson } from '../send-json';
import type { ChatRequest } from './request-schema';

export interface Reply {
  text: string;
  /** The text has gone out piece by piece. */
  wasStreamed: boolean;
  calls: Omit<ToolCall, 'step'>[];
  isCutOff: boolean;
  usage: Required<CallUsage>;
  /** What OpenAI's protocol has no place for. */
  agent?: object;
}

const STREAM_HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-store, no-transform',
  // Or nginx holds the pieces back.
  'x-accel-buffering': 'no',
};

export function sendEvent(response: ServerResponse, data: object): void {
  response.write(`data: ${JSON.stringify(data)}\n\n`);
}

function usageOf({ inputTokens, outputTokens, totalTokens, cachedTokens }: Reply['usage']): object {
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: totalTokens,
    prompt_tokens_details: { cached_tokens: cachedTokens },
  };
}

/** One answer, whole or as a stream. A stream begins with its first piece, so that an error before it has its status. */
export class Completion {
  hasText = false;
  private readonly head: object;

  constructor(
    private readonly response: ServerResponse,
    private readonly request: ChatRequest,
  ) {
    this.head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: request.model };
  }

  write(piece: string): void {
    this.hasText = true;
    this.sendDelta({ content: piece });
  }

  end({ text, wasStreamed, calls, isCutOff, usage, agent }: Reply): void {
    const reason = calls.length > 0 ? 'tool_calls' : isCutOff ? 'length' : 'stop';
    const toolCalls = calls.map(({ callId, tool, input }) => ({
      id: callId,
      type: 'function',
      // Arguments that were no JSON are passed on as the model wrote them.
      function: { name: tool, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
    }));
    if (!this.request.stream) {
      const message = { role: 'assistant', content: text || null, refusal: null };
      const choice = { index: 0, message: { ...message, ...(calls.length > 0 && { tool_calls: toolCalls }) } };
      const choices = [{ ...choice, logprobs: null, finish_reason: reason }];
      return sendJson(this.response, 200, {
        ...this.head,
        object: 'chat.completion',
        choices,
        usage: usageOf(usage),
        agent,
      });
    }
    if (text && !wasStreamed) this.write(this.hasText ? `\n\n${text}` : text);
    // One call in each chunk: Home Assistant reads only the first.
    for (const [index, call] of toolCalls.entries()) this.sendDelta({ tool_calls: [{ index, ...call }] });
    this.sendDelta({}, reason, { agent });
    if (this.request.stream_options?.include_usage) this.sendChunk({ choices: [], usage: usageOf(usage) });
    this.response.end('data: [DONE]\n\n');
  }

  private sendDelta(delta: object, reason: string | null = null, extra: object = {}): void {
    if (!this.response.headersSent) {
      this.response.writeHead(200, STREAM_HEADERS);
      this.sendDelta({ role: 'assistant', content: '' });
    }
    this.sendChunk({ choices: [{ index: 0, delta, logprobs: null, finish_reason: reason }], ...extra });
  }

  private sendChunk(fields: object): void {
    sendEvent(this.response, { ...this.head, object: 'chat.completion.chunk', ...fields });
  }
}
