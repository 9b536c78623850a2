import type { ModelRequest, Reply, Script } from '../../harness/model-server';
import { MCP_TOOL } from './faulty-helpers';
import type { Findings } from './findings';
import { lastIdIn, markersIn, markersOf, replyTo } from './messages';
import { chance, type Plan } from './plan';

const AT_ONCE = { 'retry-after-ms': '20' };

export const FAULTS: { name: string; share: number; reply: Reply }[] = [
  { name: '429', share: 0.03, reply: { status: 429, headers: AT_ONCE } },
  { name: '500', share: 0.03, reply: { status: 500, headers: AT_ONCE } },
  { name: 'garbage', share: 0.015, reply: { raw: '<html>\u0000{"choices": [' } },
  { name: 'half an answer', share: 0.01, reply: { text: 'Half of this arrives', breakAfter: 1 } },
  { name: 'silence', share: 0.005, reply: { hang: true } },
];

export const MEMORY_BLOCKS = ['facts', 'summary', 'graph', 'recalled', 'documents'];

/** The share of faults that come again at each retry. */
const LASTING = 0.02;
const WRITES_A_FACT = 0.2;
const CALLS_MCP = 0.1;

type Purpose = 'turn' | 'extraction' | 'summary';

function purposeOf({ schemaName, tools }: ModelRequest): Purpose {
  if (schemaName === 'memory_extraction') return 'extraction';
  return tools.length > 0 ? 'turn' : 'summary';
}

function soundReply(plan: Plan, request: ModelRequest): Reply {
  const { lastUser, last } = request;
  const purpose = purposeOf(request);
  const soakId = lastIdIn(lastUser);
  const [marker] = markersOf(soakId);
  if (purpose === 'summary') return `The user spoke of ${marker}.`;
  if (purpose === 'extraction') {
    const [evidence, target] = /(?<=<message>\n.*)I like ([^.]+)/.exec(lastUser) ?? [];
    return { json: { relationships: [{ source: 'user', type: 'likes', target, evidence }] } };
  }
  if (last.role === 'tool') return replyTo(soakId);
  if (chance(plan, 'fact', soakId) < WRITES_A_FACT)
    return { toolCalls: [{ name: 'memory_write', input: { key: 'maker', value: marker } }] };
  if (request.tools.includes(MCP_TOOL) && chance(plan, 'mcp', soakId) < CALLS_MCP)
    return { toolCalls: [{ name: MCP_TOOL, input: { marker } }] };
  return replyTo(soakId);
}

function inspect(request: ModelRequest, subject: string, findings: Findings): void {
  findings.count(`model calls: ${purposeOf(request)}`);
  const markers = markersIn(JSON.stringify(request.body));
  const [own = '', ofGroup] = markersOf(lastIdIn(request.lastUser));
  if (!markers.includes(own) || markers.some((marker) => marker !== own && marker !== ofGroup))
    findings.fail('isolation', `The request for ${subject} holds [${markers.slice(0, 5)}].`);
  if (ofGroup && markers.includes(ofGroup)) findings.count('prompts with a group in private');
  for (const block of MEMORY_BLOCKS) if (request.system.includes(`</${block}`)) findings.count(`prompts with ${block}`);
}

/** Answers soundly or spoils the request, as the seed decides, and checks every prompt for foreign markers. */
export function faultyModel(plan: Plan, findings: Findings): Script {
  const tries = new Map<string, number>();
  return (request) => {
    const subject = `${purposeOf(request)} ${lastIdIn(request.lastUser)} ${request.last.role}`;
    inspect(request, subject, findings);
    const earlier = tries.get(subject) ?? 0;
    tries.set(subject, earlier + 1);

    let roll = chance(plan, 'fault', subject, chance(plan, 'lasting', subject) < LASTING ? 0 : earlier);
    const fault = FAULTS.find(({ share }) => (roll -= share) < 0);
    if (!fault || earlier >= plan.longestFault) return soundReply(plan, request);
    findings.count(`model faults: ${fault.name}`);
    return fault.reply;
  };
}
