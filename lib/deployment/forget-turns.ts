import type { AgentHandle } from '../agent/agent-handle';
import type { ForgetCounts } from '../lifecycle/counts';
import type { TurnSpan } from '../lifecycle/erase/called-turns';
import { eraseFamily, type ErasureWatcher } from './erase-family';
import { distinctFamilyOf } from './family';

/** Forgets turns of the agent or its sub-agents, with the turns of the sub-agents that they called. */
export async function forgetTurns(
  agent: AgentHandle,
  runIds: string[],
  watcher?: ErasureWatcher,
): Promise<ForgetCounts> {
  const family = distinctFamilyOf(agent);
  const all = new Set(runIds);
  for (let callers = runIds; callers.length > 0 && family.length > 1;) {
    const spans: TurnSpan[] = [];
    const called: string[] = [];
    for (const { client, settings } of family)
      spans.push(...(await client.call('spansOfTurns', { memory: settings.memory, runIds: callers })));
    for (const { client, settings } of family)
      called.push(...(await client.call('turnsCalledBy', { memory: settings.memory, spans })));
    callers = called.filter((runId) => !all.has(runId));
    for (const runId of callers) all.add(runId);
  }
  // Callers go last, so that a second run after an interruption still finds what they called.
  const subject = { runIds: [...all].reverse() };
  return eraseFamily(
    agent,
    family.reverse().map((member) => [member, subject]),
    watcher,
  );
}
