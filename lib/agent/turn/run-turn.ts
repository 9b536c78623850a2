import { toAgentError } from '../../common/agent-error';
import { previousStart } from '../../memory/history/growing-window';
import type { AgentHandle } from '../agent-handle';
import type { ReadMessage } from '../attachments/read-attachments';
import { replayHistory } from '../prompt/replay';
import { MemorySupply, prepareQuery } from '../prompt/supply-memory';
import { gapMark } from '../prompt/time-marks';
import { takeSession, type Waiting } from '../scheduling/take-session';
import { openBroughtTurn } from './brought/open-brought-turn';
import { requestEvent, RunJournal } from './run-journal';
import { Turn } from './turn';
import type { Answers, Arrival, RunState, TurnResult } from './turn-types';

const FILES_NOT_KEPT =
  'Attachments are not stored while a turn waits for a review, so the model went on with their names alone.';

export interface PreparedTurn {
  state: RunState;
  /** What the message's attachments gave beside its text. */
  attached?: Pick<ReadMessage, 'files' | 'warnings'>;
}

export interface TurnStart
  extends
    Required<Pick<Arrival, 'origin' | 'heldSessions'>>,
    Pick<Arrival, 'onText' | 'brought'>,
    Waiting,
    PreparedTurn {
  /** Set when a paused run goes on. */
  answers?: Answers;
  /** Whether the caller has been forgotten meanwhile, so that not even the failure may be stored. */
  isDiscarded(): boolean;
}

function openJournal(journal: RunJournal, answers: Answers | undefined): void {
  const { callerRunId, startedAt, waiting } = journal.state;
  if (!answers) {
    journal.add(requestEvent(journal.state), startedAt);
    return;
  }
  if (journal.state.hadFiles) journal.warn(FILES_NOT_KEPT);
  // The orchestrator's log got each answer when it came; a sub-agent's gets its own now.
  for (const call of callerRunId ? waiting : []) {
    const answer = 'reviewId' in call ? answers.get(call.reviewId) : undefined;
    if (answer) journal.add({ method: 'review.response', content: answer });
  }
}

/** Runs a turn under its session's lease, which it gives back however the turn ends. */
export async function runTurn(agent: AgentHandle, start: TurnStart): Promise<TurnResult> {
  const { state, answers, signal, origin, heldSessions, brought, attached } = start;
  const onText = state.quiet ? undefined : start.onText;
  const query = await prepareQuery(agent, state);
  // A summary tells the stored history, in whose place a client brings its own.
  if (brought) query.sources = query.sources.filter((source) => source !== 'summary');
  const first = brought ? { ...query, sources: [], history: { messages: 0, chars: 0 } } : query;
  const { lease, loaded: stored } = await takeSession(agent.client, first, start);
  const journal = new RunJournal(agent, state, lease, answers !== undefined && !state.callerRunId, signal);
  try {
    if (!brought) openJournal(journal, answers);
    const { loaded, history } = brought
      ? await openBroughtTurn(agent, journal, query, brought, signal)
      : { loaded: stored, history: replayHistory(stored.history) };
    for (const warning of attached?.warnings ?? []) journal.warn(warning);
    const supply = await MemorySupply.from(agent, query, loaded, (warning) => journal.warn(warning));
    const setup = {
      journal,
      origin,
      heldSessions,
      signal,
      supply,
      onText,
      brought,
      files: attached?.files ?? [],
      history,
      visibleRunIds: loaded.history.map(({ runId }) => runId),
      startRunId: stored.history[previousStart(stored.history)]?.runId,
      gap: gapMark(stored.history.at(-1)?.events.at(-1)?.time, state.startedAt),
      now: new Date(),
    };
    return await new Turn(agent, setup).run(answers);
  } catch (thrown) {
    const error = toAgentError(thrown);
    await journal.abandon(start.isDiscarded() ? null : error);
    throw error;
  }
}
