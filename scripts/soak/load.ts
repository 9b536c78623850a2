import { setTimeout as sleep } from 'node:timers/promises';
import type { Ending, Instance } from './instance';
import { messageFor, type SoakMessage } from './messages';
import { chance, type Disruption, type Plan, sessionsOf } from './plan';

/** The share of messages that the next one follows at once, to wait in the session's queue. */
const HASTY = 0.2;

export interface Sent extends SoakMessage {
  ending: Ending;
}

function sessionsIn({ users }: Plan): { user: number; sessionId: string }[] {
  return Array.from({ length: users }, (_, user) => sessionsOf(user).map((sessionId) => ({ user, sessionId }))).flat();
}

function pick(plan: Plan, instances: Instance[], subject: string | number): Instance {
  return instances[Math.floor(chance(plan, 'instance', subject) * instances.length)]!;
}

async function send(plan: Plan, instances: Instance[], message: SoakMessage): Promise<Sent> {
  return { ...message, ending: await pick(plan, instances, message.soakId).send(message) };
}

/** Runs every session's conversation side by side, and the disruptions in their midst. */
export async function runLoad(
  plan: Plan,
  instances: Instance[],
  disrupt: (instance: Instance, disruption: Disruption) => Promise<void>,
): Promise<Sent[]> {
  const sent: Sent[] = [];

  async function converse(user: number, sessionId: string): Promise<void> {
    const sending: Promise<unknown>[] = [];
    for (let turn = 0; turn < plan.messagesPerSession; turn++) {
      const message = messageFor(user, sessionId, turn);
      sending.push(send(plan, instances, message).then((ended) => sent.push(ended)));
      if (chance(plan, 'hasty', message.soakId) >= HASTY) await Promise.all(sending);
    }
    await Promise.all(sending);
  }

  async function disruptInTurn(): Promise<void> {
    const gap = (sessionsIn(plan).length * plan.messagesPerSession) / (plan.disruptions.length + 1);
    for (const [index, disruption] of plan.disruptions.entries()) {
      while (sent.length < gap * (index + 1)) await sleep(5, undefined, { ref: false });
      await disrupt(pick(plan, instances, index), disruption);
    }
  }

  await Promise.all([...sessionsIn(plan).map(({ user, sessionId }) => converse(user, sessionId)), disruptInTurn()]);
  return sent;
}

/** Under the load, jobs fall behind the turns. One more message after they have ended meets every kind of memory. */
export function runClosingRound(plan: Plan, instances: Instance[]): Promise<Sent[]> {
  const messages = sessionsIn(plan).map(({ user, sessionId }) => messageFor(user, sessionId, plan.messagesPerSession));
  return Promise.all(messages.map((message) => send(plan, instances, message)));
}
