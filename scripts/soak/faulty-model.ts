import type { ModelRequest, Reply, Script } from '../../harness/model-server';
import type { Findings } from './findings';
import { lastIdIn, markersIn, replyTo } from './messages';
import { chance, type Plan } from './plan';

const AT_ONCE = { 'retry-after-ms': '20' };

export const FAULTS: { name: string; share: number; reply: Reply }[] = [
  { name: '429', share: 0.03, reply: { status: 429, headers: AT_ONCE } },
  { name: '500', share: 0.03, reply: { status: 500, headers: AT_ONCE } },
  { name: 'garbage', share: 0.015, reply: { raw: '<html>\u0000{"choices": [' } },
  { name: 'half an answer', share: 0.01, reply: { text: 'Half of this arrives', breakAfter: 1 } },
  { name: 'silence', share: 0.005, reply: { hang: true } },
];

export const MEMORY_BLOCKS = ['facts', 'summary', 'graph', 'recalled'];

/** The share of faults that come again at each retry. */
const LASTING = 0.02;
const WRITES_A_FACT = 0.2;

type Purpose = 'turn' | 'extraction' | 'summary';

function purposeOf({ schemaName, tools }: ModelRequest): Purpose {
  if (schemaName === 'memory_extraction') return 'extraction';
  return tools.length > 0 ? 'turn' : 'summary';
}

function soundReply(plan: Plan, request: ModelRequest): Reply {
  const { lastUser, last } = request;
  const purpose = purposeOf(request);
  const soakId = lastIdIn(lastUser);
  const [marker] = markersIn(lastUser);
  if (purpose === 'summary') return `The user spoke of ${marker}.`;
  if (purpose === 'extraction') {
    const [evidence, target] = /(?<=<message>\n)I like ([^.]+)/.exec(lastUser) ?? [];
    return { json: { relationships: [{ source: 'user', type: 'likes', target, evidence }] } };
  }
  if (last.role === 'tool' || chance(plan, 'fact', soakId) >= WRITES_A_FACT) return replyTo(soakId);
  return { toolCalls: [{ name: 'memory_write', input: { key: 'maker', value: marker } }] };
}

function inspect(request: ModelRequest, subject: string, findings: Findings): void {
  findings.count(`model calls: ${purposeOf(request)}`);
  const markers = markersIn(JSON.stringify(request.body));
  if (markers.length !== 1) findings.fail('isolation', `The request for ${subject} holds [${markers.slice(0, 5)}].`);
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
