import { setTimeout as sleep } from 'node:timers/promises';
import type { Ending, Instance } from './instance';
import { messageFor, type SoakMessage } from './messages';
import { chance, type Disruption, type Plan, SESSION_IDS, USERS } from './plan';

/** The share of messages that the next one follows at once, to wait in the session's queue. */
const HASTY = 0.2;

export interface Sent extends SoakMessage {
  ending: Ending;
}

/** Runs every session's conversation side by side, and the disruptions in their midst. */
export async function runLoad(
  plan: Plan,
  instances: Instance[],
  disrupt: (instance: Instance, disruption: Disruption) => Promise<void>,
): Promise<Sent[]> {
  const sent: Sent[] = [];
  const pick = (subject: string | number): Instance =>
    instances[Math.floor(chance(plan, 'instance', subject) * instances.length)]!;

  async function converse(user: number, sessionId: string): Promise<void> {
    const sending: Promise<unknown>[] = [];
    for (let turn = 0; turn < plan.messagesPerSession; turn++) {
      const message = messageFor(user, sessionId, turn);
      sending.push(
        pick(message.soakId)
          .send(message)
          .then((ending) => sent.push({ ...message, ending })),
      );
      if (chance(plan, 'hasty', message.soakId) >= HASTY) await Promise.all(sending);
    }
    await Promise.all(sending);
  }

  async function disruptInTurn(): Promise<void> {
    const gap = (USERS * SESSION_IDS.length * plan.messagesPerSession) / (plan.disruptions.length + 1);
    for (const [index, disruption] of plan.disruptions.entries()) {
      while (sent.length < gap * (index + 1)) await sleep(5, undefined, { ref: false });
      await disrupt(pick(index), disruption);
    }
  }

  const users = Array.from({ length: USERS }, (_, user) => SESSION_IDS.map((sessionId) => converse(user, sessionId)));
  await Promise.all([...users.flat(), disruptInTurn()]);
  return sent;
}
