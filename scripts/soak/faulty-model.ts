import type { ModelRequest, Reply, Script } from '../../harness/model-server';
import { MCP_TOOL } from './faulty-helpers';
import type { Findings } from './findings';
import { inspectPrompt } from './inspect-prompt';
import { lastIdIn, markersOf, messageOfId, replyTo, userOf } from './messages';
import { chance, type Plan, SPENDER, TOKEN_LIMIT } from './plan';

const AT_ONCE = { 'retry-after-ms': '20' };

export const FAULTS: { name: string; share: number; reply: Reply }[] = [
  { name: '429', share: 0.03, reply: { status: 429, headers: AT_ONCE } },
  { name: '500', share: 0.03, reply: { status: 500, headers: AT_ONCE } },
  { name: 'garbage', share: 0.015, reply: { raw: '<html>\u0000{"choices": [' } },
  { name: 'half an answer', share: 0.01, reply: { text: 'Half of this arrives', breakAfter: 1 } },
  { name: 'silence', share: 0.005, reply: { hang: true } },
];

/** The share of faults that come again at each retry. */
const LASTING = 0.02;

const TOOL_CALLS: { name: string; share: number; inputFor(marker: string): object }[] = [
  { name: 'memory_write', share: 0.15, inputFor: (marker) => ({ key: 'maker', value: marker }) },
  { name: MCP_TOOL, share: 0.07, inputFor: (marker) => ({ marker }) },
  // These ask for what every user has, so only the audience keeps the others' out.
  { name: 'memory_graph', share: 0.04, inputFor: () => ({ relation: 'likes' }) },
  { name: 'memory_search', share: 0.04, inputFor: () => ({ query: 'pumps valves boilers machine' }) },
];

type Purpose = 'turn' | 'extraction' | 'summary';

function purposeOf({ schemaName, tools }: ModelRequest): Purpose {
  if (schemaName === 'memory_extraction') return 'extraction';
  return tools.length > 0 ? 'turn' : 'summary';
}

function soundReply(plan: Plan, request: ModelRequest): Reply {
  const { lastUser, last } = request;
  const purpose = purposeOf(request);
  const soakId = lastIdIn(lastUser);
  const [marker = ''] = markersOf(soakId);
  if (purpose === 'summary') return `The user spoke of ${marker}.`;
  if (purpose === 'extraction') {
    const [evidence, target] = /(?<=<message>\n.*)I like ([^.]+)/.exec(lastUser) ?? [];
    const notes = messageOfId(soakId).notes.map((note) => ({ ...note, evidence: note.text, about: ['user'] }));
    return { json: { relationships: [{ source: 'user', type: 'likes', target, evidence }], notes } };
  }
  let roll = chance(plan, 'tool', soakId);
  const call = TOOL_CALLS.find(({ share }) => (roll -= share) < 0);
  if (call && last.role !== 'tool' && request.tools.includes(call.name))
    return { toolCalls: [{ name: call.name, input: call.inputFor(marker) }] };
  const usage = userOf(soakId) === SPENDER ? { input: 1, output: TOKEN_LIMIT } : undefined;
  return { text: replyTo(soakId), usage };
}

/** Answers soundly or spoils the request, as the seed decides, and checks every prompt for foreign markers. */
export function faultyModel(plan: Plan, findings: Findings): Script {
  const tries = new Map<string, number>();
  return (request) => {
    const subject = `${purposeOf(request)} ${lastIdIn(request.lastUser)} ${request.last.role}`;
    inspectPrompt(request, purposeOf(request), findings);
    const earlier = tries.get(subject) ?? 0;
    tries.set(subject, earlier + 1);

    let roll = chance(plan, 'fault', subject, chance(plan, 'lasting', subject) < LASTING ? 0 : earlier);
    const fault = FAULTS.find(({ share }) => (roll -= share) < 0);
    if (!fault || earlier >= plan.longestFault) return soundReply(plan, request);
    findings.count(`model faults: ${fault.name}`);
    return fault.reply;
  };
}
