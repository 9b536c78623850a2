import type { AgentHandle } from '../agent/agent-handle';
import { distinct } from '../common/collections';
import { addCounts, type ForgetCounts, NOTHING_FORGOTTEN } from '../lifecycle/counts';
import type { ForgetRequest } from '../lifecycle/erase/forget';
import type { Progress } from '../worker/protocol';
import { checkFamilyRuns } from './family';

export interface ErasureWatcher {
  onProgress?(progress: Progress): void;
  /** With the name of each agent that had anything to erase. */
  onErased?(name: string): void;
}

/** Erases from each of these members of the agent's family in turn, and then takes the text out of their files. */
export async function eraseFamily(
  agent: AgentHandle,
  targets: [member: AgentHandle, subject: ForgetRequest['subject']][],
  { onProgress, onErased }: ErasureWatcher = {},
): Promise<ForgetCounts> {
  const exclusiveRelations = new Map(
    [...agent.neighbours()].map(({ settings }) => [settings.memory.agentId, settings.exclusiveRelations]),
  );
  const total = { ...NOTHING_FORGOTTEN };
  for (const [{ client, settings }, subject] of targets) {
    const counts = await client.call('forget', { memory: settings.memory, subject, exclusiveRelations }, onProgress);
    addCounts(total, counts);
    if (Object.values(counts).some((count) => count > 0)) onErased?.(settings.name);
  }
  for (const client of distinct(targets.map(([member]) => member.client))) await client.call('eraseTraces', {});
  checkFamilyRuns(agent, 'its memory was not erased with the rest');
  return total;
}
