import { toAgentError } from '../../common/agent-error';
import { previousStart } from '../../memory/history/growing-window';
import type { AgentHandle } from '../agent-handle';
import { replayHistory } from '../prompt/replay';
import { MemorySupply, prepareQuery } from '../prompt/supply-memory';
import { gapMark } from '../prompt/time-marks';
import { takeSession } from '../scheduling/take-session';
import { requestEvent, RunJournal } from './run-journal';
import { Turn } from './turn';
import type { Answers, Arrival, RunState, TurnResult } from './turn-types';

export interface TurnStart
  extends Required<Pick<Arrival, 'origin' | 'heldSessions' | 'signal'>>, Pick<Arrival, 'onText'> {
  state: RunState;
  /** Set when a paused run goes on. */
  answers?: Answers;
  /** How long to wait for another instance to leave the session. */
  patienceMs: number;
  /** Whether the caller has been forgotten meanwhile, so that not even the failure may be stored. */
  isDiscarded(): boolean;
}

function openJournal(journal: RunJournal, answers: Answers | undefined): void {
  const { callerRunId, startedAt, waiting } = journal.state;
  if (!answers) {
    journal.add(requestEvent(journal.state), startedAt);
    return;
  }
  // The orchestrator's log got each answer when it came; a sub-agent's gets its own now.
  for (const call of callerRunId ? waiting : []) {
    const answer = 'reviewId' in call ? answers.get(call.reviewId) : undefined;
    if (answer) journal.add({ method: 'review.response', content: answer });
  }
}

/** Runs a turn under its session's lease, which it gives back however the turn ends. */
export async function runTurn(agent: AgentHandle, start: TurnStart): Promise<TurnResult> {
  const { state, answers, signal, origin, heldSessions } = start;
  const onText = state.quiet ? undefined : start.onText;
  const query = await prepareQuery(agent, state);
  const { lease, loaded } = await takeSession(agent.client, query, start.patienceMs, signal);
  const journal = new RunJournal(agent, state, lease, answers !== undefined && !state.callerRunId);
  try {
    openJournal(journal, answers);
    const supply = await MemorySupply.from(agent, query, loaded, (warning) => journal.warn(warning));
    const setup = {
      journal,
      origin,
      heldSessions,
      signal,
      supply,
      onText,
      history: replayHistory(loaded.history),
      visibleRunIds: loaded.history.map(({ runId }) => runId),
      startRunId: loaded.history[previousStart(loaded.history)]?.runId,
      gap: gapMark(loaded.history.at(-1)?.events.at(-1)?.time, state.startedAt),
      now: new Date(),
    };
    return await new Turn(agent, setup).run(answers);
  } catch (thrown) {
    const error = toAgentError(thrown);
    await journal.abandon(start.isDiscarded() ? null : error);
    throw error;
  }
}
