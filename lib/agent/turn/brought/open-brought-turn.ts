import { headOf } from '../../../common/text';
import type { EventBody, EventContents } from '../../../memory/events/event-types';
import type { MemoryQuery } from '../../../memory/memory-source';
import type { BroughtMemory } from '../../../worker/operations/endpoint-operations';
import type { TurnMemory } from '../../../worker/operations/load-memory';
import type { AgentHandle } from '../../agent-handle';
import type { ReplayedTurn } from '../../prompt/replay';
import { memoryTools } from '../../tools/memory/memory-tools';
import { requestEvent, type RunJournal } from '../run-journal';
import { replayBrought } from './brought-history';
import type { BroughtConversation } from './brought-types';

/** The first message of a chat, sent again later than this, is taken for a new chat that begins alike. */
const REGENERATION_MS = 600_000;
const RECENT = { turns: 2, chars: 1_000 };

type Result = EventContents['tool.response'];

function resultsIn(events: EventBody[]): Result[] {
  return events.flatMap(({ method, content }) => (method === 'tool.response' ? [content] : []));
}

function callsIn(events: EventBody[]): EventContents['tool.request'][] {
  return events.flatMap((event) => {
    if (event.method !== 'model.call') return [];
    const { parts = [], step = 0 } = event.content;
    return parts.flatMap((part) =>
      part.type === 'tool-call' ? [{ step, callId: part.toolCallId, tool: part.toolName, input: part.input }] : [],
    );
  });
}

/** A turn that was answered again has several attempts, each from step 1. */
function latestAttempt(steps: EventBody[]): EventBody[] {
  const start = steps.findLastIndex(({ method, content }) => method === 'model.call' && content.step === 1);
  return steps.slice(Math.max(0, start)).filter(({ method }) => method !== 'agent.response');
}

/** The stored steps hold the agent's own tools, which the client never saw and which must not run again. */
function goOn(journal: RunJournal, attempt: EventBody[], results: Result[], isLearnt: (tool: string) => boolean): void {
  const { state } = journal;
  const [calls, stored] = [callsIn(attempt), resultsIn(attempt)];
  state.transcript.push(requestEvent(state), ...attempt);
  state.iterations = Math.max(...calls.map(({ step }) => step));
  for (const { tool, output, failed } of stored)
    if (!failed && isLearnt(tool)) state.toolResults.push({ tool, text: output });
  for (const call of calls) {
    const { step, callId, tool } = call;
    const result = results.findLast((it) => it.callId === callId);
    if (!result || stored.some((it) => it.step === step && it.callId === callId)) continue;
    journal.add({ method: 'tool.request', content: call });
    journal.add({ method: 'tool.response', content: { step, callId, tool, output: result.output } });
  }
}

/** Decides whether the message is new, goes on after the client's tools, or is to be answered again. */
function open(
  journal: RunJournal,
  brought: BroughtConversation,
  earlier: BroughtMemory['earlier'],
  isLearnt: (tool: string) => boolean,
): void {
  const { state } = journal;
  if (earlier && !earlier.isPaused) {
    const attempt = latestAttempt(earlier.steps);
    const results = resultsIn(brought.steps);
    const goesOn = callsIn(attempt).some(({ callId }) => callId === results.at(-1)?.callId);
    const isFresh = earlier.isLatest && Date.now() - Date.parse(earlier.time) < REGENERATION_MS;
    const isSameChat = goesOn || isFresh || brought.turns.some(({ message }) => message);
    if (isSameChat && earlier.steps.some(({ method }) => method === 'agent.response')) state.isRepeat = true;
    if (goesOn || state.isRepeat) state.runId = earlier.runId;
    if (goesOn) return goOn(journal, attempt, results, isLearnt);
  }
  journal.add(requestEvent(state, brought.digest), state.startedAt);
  for (const step of brought.steps) state.transcript.push(step);
}

function recentTextOf({ turns }: BroughtConversation): string {
  return turns
    .slice(-RECENT.turns)
    .flatMap(({ message, events }) => [
      message?.text ?? '',
      ...events.flatMap(({ method, content }) => (method === 'agent.response' ? content.text : [])),
    ])
    .map((text) => headOf(text, RECENT.chars))
    .join('\n');
}

/** Opens the journal of a turn whose history a chat client brings, and reads the memory that goes with it. */
export async function openBroughtTurn(
  agent: AgentHandle,
  journal: RunJournal,
  query: MemoryQuery,
  brought: BroughtConversation,
  signal: AbortSignal,
): Promise<{ loaded: TurnMemory; history: ReplayedTurn[] }> {
  const recentText = recentTextOf(brought);
  const digests = [...brought.turns.map(({ digest }) => digest), brought.digest];
  const { known, earlier, blocks } = await agent.client.call('loadBroughtMemory', { ...query, digests, recentText });
  const isLearnt = (tool: string): boolean =>
    !memoryTools(agent, query.audience).has(tool) && !brought.tools.some(({ name }) => name === tool);
  open(journal, brought, earlier, isLearnt);
  const history = (await replayBrought(agent, brought.turns, signal)).map(({ messages }, index) => ({
    runId: known.find(({ digest }) => digest === digests[index])?.runId ?? '',
    messages,
  }));
  return { loaded: { history: known.map(({ runId }) => ({ runId, events: [] })), recentText, blocks }, history };
}
