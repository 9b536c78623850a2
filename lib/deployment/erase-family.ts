import type { AgentHandle } from '../agent/agent-handle';
import { distinct } from '../common/collections';
import { addCounts, type ForgetCounts, NOTHING_FORGOTTEN } from '../lifecycle/counts';
import type { ForgetRequest } from '../lifecycle/erase/forget';
import type { Progress } from '../worker/protocol';
import { checkFamilyRuns } from './family';

/** Erases from each of these members of the agent's family in turn, and then takes the text out of their files. */
export async function eraseFamily(
  agent: AgentHandle,
  targets: [member: AgentHandle, subject: ForgetRequest['subject']][],
  onProgress?: (progress: Progress) => void,
): Promise<ForgetCounts> {
  const exclusiveRelations = new Map(
    [...agent.neighbours()].map(({ settings }) => [settings.memory.agentId, settings.exclusiveRelations]),
  );
  const total = { ...NOTHING_FORGOTTEN };
  for (const [{ client, settings }, subject] of targets)
    addCounts(total, await client.call('forget', { memory: settings.memory, subject, exclusiveRelations }, onProgress));
  for (const client of distinct(targets.map(([member]) => member.client))) await client.call('eraseTraces', {});
  checkFamilyRuns(agent, 'its memory was not erased with the rest');
  return total;
}
