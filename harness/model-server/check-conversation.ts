import { isRecord } from '../../lib/common/json';
import type { Conversation, NamedSchema } from './types';
import { BadRequest } from './wire';

const VALID_NAME = /^[a-zA-Z0-9_-]{1,64}$/;
const NOT_IN_STRICT_MODE = ['allOf', 'oneOf', 'not', 'if', 'patternProperties', 'dependentRequired'];

/** OpenAI's strict mode: every value has a type, and every object is closed and requires all of its properties. */
function checkStrict(schema: unknown, place: string): void {
  const refuse = (reason: string): BadRequest => new BadRequest(`Invalid strict schema at ${place}: ${reason}.`);
  if (!isRecord(schema) || !['type', 'anyOf', '$ref', 'enum', 'const'].some((key) => key in schema)) {
    throw refuse('it must have a type');
  }
  const banned = NOT_IN_STRICT_MODE.find((key) => key in schema);
  if (banned) throw refuse(`${banned} is not permitted`);
  const types = [schema.type].flat();
  if (types.includes('object')) {
    if (schema.additionalProperties !== false) throw refuse('additionalProperties must be false');
    const required = [schema.required].flat();
    const optional = Object.keys(schema.properties ?? {}).find((key) => !required.includes(key));
    if (optional) throw refuse(`required must include "${optional}"`);
  }
  if (types.includes('array')) checkStrict(schema.items, `${place}.items`);
  for (const keyword of ['properties', 'anyOf', '$defs', 'definitions']) {
    for (const [key, child] of Object.entries(schema[keyword] ?? {})) checkStrict(child, `${place}.${key}`);
  }
}

function checkSchema({ name, schema, strict }: NamedSchema): void {
  if (!VALID_NAME.test(name ?? '')) throw new BadRequest(`Invalid name "${name}": it must match ${VALID_NAME}.`);
  if (!strict) return;
  if (!isRecord(schema) || schema.type !== 'object') {
    throw new BadRequest(`Invalid strict schema at ${name}: the root must be an object.`);
  }
  checkStrict(schema, name);
}

function checkMessages(messages: Conversation['messages']): void {
  if (messages.every(({ role }) => role === 'system')) throw new BadRequest('The request has no messages.');
  if (messages.length > 1 && messages.slice(-2).every(({ role }) => role === 'assistant')) {
    throw new BadRequest('Cannot have 2 or more assistant messages at the end of the list.');
  }
  const open = new Set<string>();
  function checkAllAnswered(): void {
    if (open.size > 0) throw new BadRequest(`No tool result follows the tool call ${[...open].join(', ')}.`);
  }
  for (const [index, { role, text, toolCalls = [], toolCallId = '' }] of messages.entries()) {
    if (role === 'tool') {
      if (!open.delete(toolCallId)) throw new BadRequest(`No tool call precedes the tool result ${toolCallId}.`);
      continue;
    }
    checkAllAnswered();
    if (role === 'system' && index > 0) throw new BadRequest('Only the first message may be a system message.');
    if (role === 'assistant' && !text.trim() && toolCalls.length === 0) {
      throw new BadRequest(`The assistant message at index ${index} is empty.`);
    }
    for (const { id, name, input } of toolCalls) {
      if (!isRecord(input)) throw new BadRequest(`Failed to parse the arguments of the tool call ${id} as JSON.`);
      if (open.has(id)) throw new BadRequest(`Two tool calls of one message have the id ${id}.`);
      if (!VALID_NAME.test(name)) throw new BadRequest(`Invalid name "${name}" in the tool call ${id}.`);
      open.add(id);
    }
  }
  checkAllAnswered();
}

/** A local server makes a grammar of the schema, and cannot for a pattern that is not anchored. */
export function checkGrammar(schema: unknown): void {
  if (typeof schema !== 'object' || schema === null) return;
  if ('pattern' in schema && typeof schema.pattern === 'string' && !/^\^.*\$$/.test(schema.pattern)) {
    throw new BadRequest("JSON schema conversion failed: Pattern must start with '^' and end with '$'");
  }
  Object.values(schema).forEach(checkGrammar);
}

/** What the chat templates of Gemma and Mistral demand. Tool calls and their results are left out of the count. */
export function checkAlternation({ messages }: Conversation): void {
  const spoken = messages.filter(({ role, toolCalls }) => role === 'user' || (role === 'assistant' && !toolCalls));
  if (spoken.some(({ role }, index) => (role === 'user') !== (index % 2 === 0))) {
    throw new BadRequest('Jinja Exception: Conversation roles must alternate user/assistant/user/assistant/...');
  }
}

/** Throws `BadRequest` for what real providers refuse. */
export function checkConversation({ messages, tools, format }: Conversation): void {
  checkMessages(messages);
  tools.forEach(checkSchema);
  const names = tools.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new BadRequest(`Two tools have the name "${repeated}".`);
  if (format) checkSchema(format);
}
