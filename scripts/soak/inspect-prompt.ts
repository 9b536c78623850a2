// What every request to the model must and must not hold, and which features it shows at work.
import type { ModelRequest } from '../../harness/model-server';
import { withFilesDecoded, wordsInFile } from './attachments';
import type { Findings } from './findings';
import { guestsIn, lastIdIn, markersIn, markersOf, messageOfId, userOf } from './messages';

export const MEMORY_BLOCKS = ['facts', 'summary', 'graph', 'recalled', 'documents', 'wishes'];
export const READING_TOOLS = ['memory_graph', 'memory_search'];

function inspectMemory({ system, lastUser }: ModelRequest, soakId: string, findings: Findings): void {
  // With `promptCache`, a part of the memory opens the latest message.
  const memory = system + lastUser;
  for (const block of MEMORY_BLOCKS) if (memory.includes(`</${block}`)) findings.count(`prompts with ${block}`);
  if (/^- .*Event \(/m.test(memory)) findings.count('prompts with a note');
  if (lastUser.startsWith('<context>') && system.includes('</recalled'))
    findings.count('prompts with memory held for the cache');
  // Members of a group have one marker, and still wishes of their own.
  const guests = guestsIn(/<wishes>.*?<\/wishes>/s.exec(memory)?.[0] ?? '');
  if (guests.some((guest) => guest !== userOf(soakId)))
    findings.fail('isolation', `The prompt of ${soakId} holds the wishes of the users [${guests}].`);
}

function inspectFiles(body: string, soakId: string, findings: Findings): void {
  const { attachments, viaEndpoint } = messageOfId(soakId);
  const [marker = ''] = markersOf(soakId);
  for (const kind of ['document', 'image'] as const) {
    const isShown = body.includes(wordsInFile(kind, marker));
    if (isShown) findings.count(`prompts with an attached ${kind}`);
    if (isShown && viaEndpoint) findings.count('prompts with a file from the endpoint');
    if (isShown !== attachments.some((attachment) => attachment.kind === kind))
      findings.fail('attachments', `The prompt of ${soakId} ${isShown ? 'has an earlier' : 'lacks its'} ${kind}.`);
  }
}

/** The body holds the results of the turn's tools too. */
export function inspectPrompt(request: ModelRequest, purpose: string, findings: Findings): void {
  const { lastUser, last, messages, model } = request;
  const soakId = lastIdIn(lastUser);
  const body = withFilesDecoded(JSON.stringify(request.body));
  const markers = markersIn(body);
  const [own = '', ofGroup] = markersOf(soakId);
  findings.count(`model calls: ${purpose}`);
  if (!markers.includes(own) || markers.some((marker) => marker !== own && marker !== ofGroup))
    findings.fail('isolation', `The request for the ${purpose} of ${soakId} holds [${markers.slice(0, 5)}].`);
  if (purpose !== 'turn') return;

  findings.count(`model calls: turn, to ${model}`);
  if (ofGroup && markers.includes(ofGroup)) findings.count('prompts with a group in private');
  const [call] = (last.role === 'tool' && messages.at(-2)?.toolCalls) || [];
  if (call && last.text.includes(own)) findings.count(`results with a marker: ${call.name}`);
  inspectMemory(request, soakId, findings);
  inspectFiles(body, soakId, findings);
}
