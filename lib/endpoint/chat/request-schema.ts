import { validator } from '../../common/validator';

const MAX_MESSAGES = 10_000;
/** OpenAI's own limit. */
const MAX_TOOLS = 128;

export interface ChatMessage {
  role: 'system' | 'developer' | 'user' | 'assistant' | 'tool';
  content?: string | unknown[] | null;
  tool_calls?: { id: string; function: { name: string; arguments?: unknown } }[] | null;
  tool_call_id?: string | null;
}

export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  stream?: boolean | null;
  stream_options?: { include_usage?: boolean | null } | null;
  user?: unknown;
  n?: number | null;
  tools?: { function: { name: string; description?: string | null; parameters?: object | null } }[] | null;
  tool_choice?: 'auto' | 'none' | 'required' | { function: { name: string } } | null;
  response_format?: { type: 'text' | 'json_object' | 'json_schema'; json_schema?: { schema?: object } } | null;
}

const optional = (type: string, rules: object = {}): object => ({ type: [type, 'null'], ...rules });
const fields = (required: string[], properties: object): object => ({ required, properties });
const object = (required: string[], properties: object): object => ({
  type: 'object',
  ...fields(required, properties),
});

const CALL = object(['id', 'function'], {
  id: { type: 'string', minLength: 1, maxLength: 256 },
  function: object(['name'], { name: { type: 'string' } }),
});

const MESSAGE = object(['role'], {
  role: { enum: ['system', 'developer', 'user', 'assistant', 'tool'] },
  content: { type: ['string', 'array', 'null'] },
  tool_calls: optional('array', { items: CALL, maxItems: MAX_TOOLS }),
  tool_call_id: optional('string'),
});

const TOOL = object(['function'], {
  function: object(['name'], {
    name: { type: 'string', pattern: '^[\\w-]{1,64}$', description: '1 to 64 letters, digits, "_" or "-"' },
    description: optional('string'),
    parameters: optional('object'),
  }),
});

/** Other fields, such as `temperature`, are passed over: the agent's model node decides those. */
export const checkChatRequest = validator<ChatRequest>(
  object(['model', 'messages'], {
    model: { type: 'string' },
    messages: { type: 'array', minItems: 1, maxItems: MAX_MESSAGES, items: MESSAGE },
    stream: optional('boolean'),
    stream_options: optional('object', fields([], { include_usage: optional('boolean') })),
    n: { enum: [1, null] },
    tools: optional('array', { items: TOOL, maxItems: MAX_TOOLS }),
    tool_choice: {
      type: ['string', 'object', 'null'],
      pattern: '^(auto|none|required)$',
      description: 'auto, none, required or a function',
      ...fields(['function'], { function: object(['name'], { name: { type: 'string' } }) }),
    },
    response_format: optional(
      'object',
      fields(['type'], {
        type: { enum: ['text', 'json_object', 'json_schema'] },
        json_schema: object([], { schema: { type: 'object' } }),
      }),
    ),
  }),
);
