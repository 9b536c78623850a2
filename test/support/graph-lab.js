const { openTestStorage } = require('#harness/storage');
const { mergeGraph } = require('#lib/graph/merge/merge-graph');
const { parseItems } = require('#lib/graph/model/parse-items');
const { answerQuery } = require('#lib/graph/query/answer-query');
const { parseGraphQuery } = require('#lib/graph/query/graph-query');
const { graphBlock } = require('#lib/graph/select/graph-block');
const { readEntityPage, readNotePage, readRelationshipPage } = require('#lib/graph/view/read-graph');
const { AGENT_WIDE } = require('#lib/memory/audience');

const YEAR = new Date().getFullYear();
const EXCLUSIVE = ['lives_in', 'works_at', 'located_in'];

let graphs = 0;

/** Relationships from "source|type|target", each with the fields that follow it. */
function stating(...parts) {
  const relationships = [];
  for (const part of parts) {
    if (typeof part !== 'string') Object.assign(relationships.at(-1), part);
    else
      relationships.push(
        Object.fromEntries(part.split('|').map((name, index) => [['source', 'type', 'target'][index], name])),
      );
  }
  return { relationships };
}

const retracting = (...parts) => ({ retractions: stating(...parts).relationships });

/** A fresh graph for each test, on the storage alone. Each merge comes a minute after the one before, from 2025 on. */
class GraphLab {
  begin() {
    this.agentId = `lab ${process.pid} ${graphs++}`;
    this.merges = 0;
  }

  graphOf(layer = AGENT_WIDE) {
    return { agentId: this.agentId, layer };
  }

  /** As a turn's extraction. Its run id is "run 1" for the first. */
  learn(items, { userId = 'u', name = null, layer = { userId: 'u', sessionId: null }, ...source } = {}) {
    const time = new Date(Date.UTC(2025, 5, 15, 12, ++this.merges)).toISOString();
    const merge = {
      graph: this.graphOf(layer),
      speaker: { userId, name },
      source: {
        agentId: this.agentId,
        runId: `run ${this.merges}`,
        sessionId: layer.sessionId ?? 's',
        userId,
        time,
        ...source,
      },
      items: parseItems(items),
      exclusiveRelations: EXCLUSIVE,
    };
    return this.storage.transaction((tx) => mergeGraph(this.storage, tx, merge));
  }

  /** As a flow's. */
  merge(items, more) {
    return this.learn(items, { runId: null, ...more });
  }

  async read(layer = { userId: 'u', sessionId: null }, history = false) {
    const page = { graph: this.graphOf(layer), after: '', history, asker: null };
    const lists = [readEntityPage, readRelationshipPage, readNotePage].map((read) => read(this.storage, page));
    const [entities, relationships, notes] = await Promise.all(lists);
    return { entities, relationships, notes };
  }

  /** The targets of what holds now. */
  async current(type) {
    return (await this.read()).relationships
      .filter((each) => !type || each.type === type)
      .map(({ target }) => target)
      .sort();
  }

  /** Every relationship as "target from..to", where an instant is "*". */
  async periods() {
    const short = (when) => (when?.length > 10 ? '*' : (when ?? ''));
    return (await this.read(undefined, true)).relationships
      .map((r) => `${r.target} ${short(r.validFrom)}..${short(r.validTo)}`)
      .sort();
  }

  async block(query, { userId = 'u', layers = [{ userId: 'u', sessionId: null }, AGENT_WIDE], ...more } = {}) {
    const request = { graph: this.graphOf(layers[0]), otherLayers: layers.slice(1), speaker: { userId, name: null } };
    return (await graphBlock(this.storage, { ...request, query, recentText: '', budget: 4000, ...more })).text;
  }

  query(query, { userId = 'u', layers = [{ userId: 'u', sessionId: null }, AGENT_WIDE], ...more } = {}) {
    const conversation = { memory: { agentId: this.agentId }, audience: { graph: { reads: layers } } };
    return answerQuery(this.storage, {
      ...conversation,
      speaker: { userId, name: null },
      query: parseGraphQuery(query),
      ...more,
    });
  }
}

function useLab() {
  const lab = new GraphLab();
  before(async () => (lab.storage = await openTestStorage()));
  beforeEach(() => lab.begin());
  after(() => lab.storage.close());
  return lab;
}

/** 120 pumps in four halls, and then 200 valves. */
function plant() {
  const things = (prefix, type, count) =>
    Array.from({ length: count }, (_, index) => ({
      name: `${prefix}-${100 + index}`,
      type,
      properties: {},
      hall: `Hall ${'ABCD'[index % 4]}`,
    }));
  return [things('P', 'pump', 120), things('V', 'valve', 200)].map((some) => ({
    entities: some.map(({ name, type }) => ({ name, type })),
    relationships: some.map(({ name, hall }) => ({ source: name, type: 'located_in', target: hall })),
  }));
}

module.exports = { EXCLUSIVE, plant, retracting, stating, useLab, YEAR };
