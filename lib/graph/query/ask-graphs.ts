import { type AgentHandle, conversationWith } from '../../agent/agent-handle';
import { messageOf } from '../../common/agent-error';
import { compareText, groupBy } from '../../common/collections';
import type { Caller } from '../../common/ids';
import { sharedOwners } from '../../deployment/graph-access';
import type { Conversation } from '../../memory/memory-ref';
import { nameKey } from '../model/names';
import type { GraphAnswer, GraphQuery } from './graph-query';
import { joinEntities, type Match, nearestFirst } from './matches';

export interface Asker {
  caller: Caller;
  userName?: string | null;
  /** The asker's place in the agent's own graph. Null leaves that graph out. */
  own: Conversation | null;
  forModel?: boolean;
  warn(message: string): void;
}

function firstOfEach<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, (item) => JSON.stringify(keyOf(item))).values()].flatMap((alike) => alike.slice(0, 1));
}

/** Answers from the agent's graph and those that are shared with it. What several of them know counts once. */
export async function askGraphs(agent: AgentHandle, query: GraphQuery, asker: Asker): Promise<GraphAnswer> {
  const { caller, userName = null, own, forModel, warn } = asker;
  const { owners, warnings } = sharedOwners(agent, caller);
  warnings.forEach(warn);
  const asked = { query, speaker: { userId: caller.userId, name: userName }, forModel };
  if (own && owners.length === 0) return agent.client.call('answerQuery', { ...own, ...asked });

  const graphs = own ? [{ client: agent.client, request: { ...own, ...asked } }] : [];
  let all: Match[] = own ? await agent.client.call('findMatches', { ...own, ...asked }) : [];
  for (const owner of owners) {
    const request = { ...conversationWith(owner, caller), ...asked };
    try {
      all = all.concat(await owner.client.call('findMatches', request));
      graphs.push({ client: owner.client, request });
    } catch (error) {
      warn(`The graph of "${owner.settings.name}" could not be read and was left out. ${messageOf(error)}`);
    }
  }
  const matches = firstOfEach(all.sort(nearestFirst), ({ key }) => key);
  const keys = matches.slice(query.offset, query.offset + query.limit).map(({ key }) => key);
  const answers = await Promise.all(
    graphs.map(({ client, request }) => client.call('answerQuery', { ...request, keys })),
  );
  const subjects = groupBy(
    answers.flatMap((answer) => answer.subjects),
    ({ name }) => nameKey(name),
  );
  const notes = firstOfEach(
    answers.flatMap((answer) => answer.notes),
    ({ text, time }) => [text, time],
  );
  return {
    total: matches.length,
    entities: keys
      .map((key) => answers.flatMap((answer) => answer.entities[answer.keys.indexOf(key)] ?? []))
      .flatMap((twins) => (twins.length > 0 ? joinEntities(twins) : [])),
    relationships: firstOfEach(
      answers.flatMap((answer) => answer.relationships),
      ({ source, type, target, key, validTo }) => [nameKey(source), type, nameKey(target), key, validTo],
    ),
    notes: notes.sort((a, b) => compareText(b.time ?? b.statedAt, a.time ?? a.statedAt)),
    subjects: [...subjects.values()].map(joinEntities),
  };
}
