import { distinct } from '../common/collections';
import type { ForgetCounts } from '../lifecycle/erase/forget';
import { covers, type Subject } from '../lifecycle/erase/subject';
import type { Progress } from '../worker/protocol';
import type { AgentHandle } from '../agent/agent-handle';
import { checkFamilyRuns, distinctFamilyOf, familyOf } from '../deployment/family';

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
  const total: ForgetCounts = { facts: 0, events: 0, entities: 0, relationships: 0, reviews: 0, jobs: 0 };
  for (const { client, settings } of family) {
    const counts = await client.call('forget', { memory: settings.memory, subject, exclusiveRelations }, onProgress);
    for (const kind of Object.keys(total) as (keyof ForgetCounts)[]) total[kind] += counts[kind];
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
