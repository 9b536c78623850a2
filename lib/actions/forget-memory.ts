import type { AgentHandle } from '../agent/agent-handle';
import { distinct } from '../common/collections';
import { checkFamilyRuns, distinctFamilyOf, familyOf } from '../deployment/family';
import { addCounts, type ForgetCounts, NOTHING_FORGOTTEN } from '../lifecycle/counts';
import { covers } from '../lifecycle/erase/subject';
import type { Subject } from '../storage/stored-kind';
import type { Progress } from '../worker/protocol';

export async function forgetMemory(
  agent: AgentHandle,
  subject: Subject,
  onProgress?: (progress: Progress) => void,
): Promise<ForgetCounts> {
  await Promise.all(familyOf(agent).map((member) => member.discardTurns((caller) => covers(subject, caller))));
  const exclusiveRelations = new Map(
    [...agent.neighbours()].map(({ settings }) => [settings.memory.agentId, settings.exclusiveRelations]),
  );
  const family = distinctFamilyOf(agent);
  const total = { ...NOTHING_FORGOTTEN };
  for (const { client, settings } of family) {
    const counts = await client.call('forget', { memory: settings.memory, subject, exclusiveRelations }, onProgress);
    addCounts(total, counts);
  }
  for (const client of distinct(family.map((member) => member.client))) await client.call('eraseTraces', {});
  checkFamilyRuns(agent, 'its memory was not erased with the rest');
  return total;
}

/** Deletes all that an agent which no longer exists left in this agent's database. */
export async function deleteStoredAgent({ client, settings }: AgentHandle, agentId: string): Promise<ForgetCounts> {
  const everyone = { sessionId: null, userId: null };
  const counts = await client.call('forget', {
    memory: { ...settings.memory, agentId },
    subject: everyone,
    exclusiveRelations: new Map(),
  });
  await client.call('eraseTraces', {});
  return counts;
}
