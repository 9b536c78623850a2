import { createHash } from 'node:crypto';
import type { ModelMessage, ModelRequest, Reply } from '../../harness/model-server';
import { groupBy } from '../../lib/common/collections';
import { isRecord } from '../../lib/common/json';

/** The same request has the same id in every run, whatever the clock says. */
export function requestId({ body }: ModelRequest): string {
  const timeless = JSON.stringify(body).replace(/Current date and time:[^"\\]*/g, '');
  return createHash('sha256').update(timeless).digest('hex').slice(0, 8);
}

function messageText({ role, text, toolCalls }: ModelMessage): string {
  const calls = toolCalls?.map(({ name, input }) => `(calls ${name} with ${JSON.stringify(input)})`) ?? [];
  return [`[${role}]`, text, ...calls].filter(Boolean).join('\n');
}

/** The lines that all these texts begin with, up to a blank line unless they are the same throughout. */
function sharedStart([first = '', ...others]: string[]): string {
  const ends = [...first.matchAll(/\n\n/g)].map(({ index }) => index + 2);
  if (others.every((text) => text === first)) return first;
  return first.slice(0, ends.findLast((end) => others.every((text) => text.startsWith(first.slice(0, end)))) ?? 0);
}

function groupText(requests: [string, ModelRequest][]): string {
  const shared = sharedStart(requests.map(([, { system }]) => system));
  const { tools, response_format: format } = requests[0]?.[1].body ?? {};
  const each = requests.map(([id, { system, messages }]) => {
    const rest = system.slice(shared.length);
    return [`### Request ${id}`, rest && `[system]\n${rest}`, ...messages.map(messageText)].filter(Boolean).join('\n');
  });
  return [
    '## For each of the requests that follow',
    shared && `[system]\n${shared}`,
    tools && `[tools]\n${JSON.stringify(tools)}`,
    format && `[response format]\n${JSON.stringify(format)}`,
    ...each,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function requestsText(requests: [string, ModelRequest][], answersFile: string): string {
  const inOrder = requests.toSorted(([a], [b]) => a.localeCompare(b));
  const groups = groupBy(inOrder, ([, { body }]) => JSON.stringify([body.tools, body.response_format]));
  const intro = `# ${requests.length} requests to a language model

Answer each as that model, from its own text alone: the requests have nothing to do with each other.
Write ${answersFile} as one JSON object from request id to answer.
An answer is the reply as a string, or the JSON itself where a response format is given,
or { "toolCalls": [{ "name": "...", "input": {} }] } to call tools.`;
  return `${[intro, ...[...groups.values()].map(groupText)].join('\n\n')}\n`;
}

export function replyOf(answer: unknown): Reply {
  if (typeof answer === 'string') return answer;
  return isRecord(answer) && Array.isArray(answer.toolCalls) ? { toolCalls: answer.toolCalls } : { json: answer };
}
