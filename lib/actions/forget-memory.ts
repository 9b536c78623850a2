import type { AgentHandle } from '../agent/agent-handle';
import { earlierWritesEnded } from '../agent/pending-writes';
import { eraseFamily, type ErasureWatcher } from '../deployment/erase-family';
import { distinctFamilyOf, familyOf } from '../deployment/family';
import type { ForgetCounts } from '../lifecycle/counts';
import { covers } from '../lifecycle/erase/subject';
import type { Subject } from '../storage/stored-kind';

export async function forgetMemory(
  agent: AgentHandle,
  subject: Subject,
  watcher?: ErasureWatcher,
): Promise<ForgetCounts> {
  const discardTurns = (): Promise<unknown> =>
    Promise.all(familyOf(agent).map((member) => member.discardTurns((caller) => covers(subject, caller))));
  // They would go on storing after the erasure, as would a turn that begins during this wait.
  await Promise.all([...familyOf(agent).map((member) => earlierWritesEnded(member)), discardTurns()]);
  await discardTurns();
  return eraseFamily(
    agent,
    distinctFamilyOf(agent).map((member) => [member, subject]),
    watcher,
  );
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
