import { realSleep } from '../../harness/real-time';
import type { Agents } from './agents';
import type { Conversation } from './conversations';

type Stored = Record<string, unknown>;

/** What the product made of a conversation. */
export interface Learnt {
  /** One line for each entity, relationship (ended and future ones too) and note. */
  stored: string[];
  /** What the product refused of the model's items. */
  dropped: { item: string; reason: string }[];
  /** Turns that the model never gave a usable answer for. */
  failedTurns: number;
}

const BOOKKEEPING = new Set(['id', 'sources', 'statedAt', 'updatedAt', 'createdAt']);

function lineOf(list: string, item: Stored): string {
  const isEmpty = (value: unknown): boolean => ['null', '{}', '[]'].includes(JSON.stringify(value));
  const said = Object.entries(item).filter(([key, value]) => !BOOKKEEPING.has(key) && !isEmpty(value));
  return `${list}: ${JSON.stringify(Object.fromEntries(said))}`;
}

export async function learn(agents: Agents, { id, turns, userName }: Conversation): Promise<Learnt> {
  const messages = turns.flatMap(({ on, user, assistant }, index) => {
    const time = new Date(Date.parse(`${on}T12:00Z`) + index * 60_000).toISOString();
    return [
      { role: 'user', text: user, name: userName, time },
      { role: 'assistant', text: assistant, time },
    ];
  });
  await agents.act(id, 'messages.add', messages);
  const flush = (): Promise<{ pending: number; failed: number }> => agents.act(id, 'flush');
  let jobs = await flush();
  while (jobs.pending > 0) jobs = await realSleep(500).then(flush);

  const graph = await agents.act<Record<string, Stored[]>>(id, 'graph.get', { history: true });
  const merges = await agents.act<{ content: Pick<Learnt, 'dropped'> }[]>(id, 'events.list', { method: 'graph.merge' });
  return {
    stored: Object.entries(graph).flatMap(([list, items]) => items.map((item) => lineOf(list, item))),
    dropped: merges.flatMap(({ content }) => content.dropped),
    failedTurns: jobs.failed,
  };
}

/** Each question in a session of its own. */
export function ask(agents: Agents, { id, questions, userName }: Conversation): Promise<string[]> {
  return Promise.all(
    questions.map((question, index) => agents.say(id, question.ask, { sessionId: `question-${index}`, userName })),
  );
}
