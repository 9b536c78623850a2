import type { JsonObject } from '../../../common/json';
import { hasAnyGraph } from '../../../deployment/graph-access';
import { askGraphs } from '../../../graph/query/ask-graphs';
import { DIRECTIONS, type GraphAnswer, MAX_DEPTH, parseGraphQuery } from '../../../graph/query/graph-query';
import { dayOf } from '../../../graph/model/when';
import type { ListedEntity } from '../../../graph/view/read-graph';
import { type AgentHandle, conversationWith } from '../../agent-handle';
import type { MemoryTool, ReadingContext } from './memory-tool';

/** A larger page is halved, so that the model gets whole JSON and the offset of the rest. */
const RESULT_CHARS = 12_000;

function briefEntity({ name, type, aliases, properties }: ListedEntity): JsonObject {
  return {
    name,
    type,
    ...(aliases.length > 0 && { aliases }),
    ...(Object.keys(properties).length > 0 && { properties }),
  };
}

/** Without ids and empty fields, which would only cost tokens. */
function briefly({ total, entities, relationships, notes, subjects }: GraphAnswer): JsonObject {
  return {
    total,
    ...(subjects.length > 0 && { askedAbout: subjects.map(briefEntity) }),
    entities: entities.map(briefEntity),
    relationships: relationships.map(({ source, type, target, key, properties, validFrom, validTo }) => ({
      source,
      type,
      target,
      ...(key && { key }),
      ...(Object.keys(properties).length > 0 && { properties }),
      validFrom: dayOf(validFrom),
      ...(validTo && { validTo: dayOf(validTo) }),
    })),
    notes: notes.map(({ text, time, statedAt }): JsonObject =>
      time ? { text, time } : { text, noted: dayOf(statedAt) },
    ),
  };
}

async function answerOf(agent: AgentHandle, input: JsonObject, { journal }: ReadingContext): Promise<JsonObject> {
  const { caller, userName } = journal.state;
  const warn = (message: string): void => journal.warn(message);
  const own = agent.settings.graphEnabled ? conversationWith(agent, caller) : null;
  for (let query = parseGraphQuery(input, 'input'); ;) {
    const answer = await askGraphs(agent, query, { caller, userName, own, forModel: true, warn });
    const [result, shown] = [briefly(answer), Math.max(answer.entities.length, answer.notes.length)];
    if (Math.min(shown, query.limit) > 1 && JSON.stringify(result).length > RESULT_CHARS) {
      query = { ...query, limit: Math.floor(Math.min(shown, query.limit) / 2) };
      continue;
    }
    const next = query.offset + Math.min(shown, query.limit);
    if (next < answer.total || (shown > 0 && answer.notes.length >= query.limit))
      result.more = `Ask again with offset ${next} for more.`;
    if (query.entity && answer.subjects.length === 0)
      result.hint = 'No entity has that name. Try its whole name, or ask by type alone.';
    else if (answer.total === 0 && (query.relation ?? query.type))
      result.hint = 'Nothing matches. Ask without relation and type to see which ones exist.';
    return result;
  }
}

export const graphTool: MemoryTool<JsonObject, ReadingContext> = {
  name: 'memory_graph',
  description:
    'Ask the knowledge graph for a complete list, an exact count (total), or how things stood at a date. ' +
    'For "which pumps are in Hall B?" give entity "Hall B" and type "pump". It also returns the events noted about entity, or on the date in at.',
  properties: {
    entity: { type: 'string', description: 'The name to start from. "user" is the one speaking.' },
    relation: { type: 'string', description: 'Follow only this type of relationship, such as located_in.' },
    direction: {
      type: 'string',
      enum: [...DIRECTIONS],
      description: 'out: entity is the source. in: it is the target. Default both.',
    },
    type: { type: 'string', description: 'Only entities of this type.' },
    where: { type: 'object', description: 'Only entities with these property values.' },
    at: { type: 'string', description: 'A year, month or day such as 2024-06, or "any" for all times. Default now.' },
    depth: { type: 'integer', description: `Steps to follow, 1 to ${MAX_DEPTH}. Default 1.` },
    limit: { type: 'integer' },
    offset: { type: 'integer' },
  },
  required: [],
  isOffered: (agent) => agent.settings.graphTool && hasAnyGraph(agent),
  async run(agent, input, turn) {
    const answer = await answerOf(agent, input, turn);
    turn.journal.add({ method: 'memory.read', content: { query: JSON.stringify(input), found: Number(answer.total) } });
    return answer;
  },
};
