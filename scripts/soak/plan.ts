import { createHash } from 'node:crypto';

export type Disruption = 'full' | 'nodes' | 'flows' | 'kill';

export interface Plan {
  seed: string;
  /** At most `USERS`. */
  users: number;
  messagesPerSession: number;
  /** Spread evenly over the messages: a redeploy of that type, or `kill -9` and a restart. */
  disruptions: Disruption[];
  /** How often in a row one request may be spoilt. A job that fails five times stays as failed. */
  longestFault: number;
  /** The longest wait for the jobs to end after the last message. */
  drainMs: number;
}

export const USERS = 100;
export const GROUPS = 10;
/** Stands in the place of a session id for what is said in a group. */
export const IN_GROUP = 'club';

export const TOKEN_LIMIT = 10_000_000;
/** The one user whose first reply uses up the limit, which must stop nobody else. */
export const SPENDER = 0;

export const MODELS = { main: 'scripted', fallback: 'spare' };

/** Users send the same ids, which must still be separate sessions. Every other one also talks in a group. */
export function sessionsOf(user: number): string[] {
  return ['home', user % 2 === 0 ? 'work' : IN_GROUP];
}

/** The one group that the user may read. */
export function groupOf(user: number): number {
  return Math.floor(user / 2) % GROUPS;
}

const ROUND: Disruption[] = ['full', 'kill', 'nodes', 'flows', 'kill'];

export function planOf(seed: string, short: boolean): Plan {
  if (short)
    return { seed, users: USERS / 2, messagesPerSession: 6, disruptions: ROUND, longestFault: 2, drainMs: 240_000 };
  const disruptions = [ROUND, ROUND, ROUND, ROUND].flat();
  return { seed, users: USERS, messagesPerSession: 50, disruptions, longestFault: 5, drainMs: 900_000 };
}

/** A number in [0, 1) that depends on the seed and the subject alone, and so not on the order of concurrent work. */
export function chance({ seed }: Plan, ...subject: (string | number)[]): number {
  return (
    createHash('sha256')
      .update([seed, ...subject].join())
      .digest()
      .readUInt32BE() /
    2 ** 32
  );
}
