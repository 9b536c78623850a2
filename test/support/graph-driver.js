const assert = require('node:assert/strict');
const { callAdmin } = require('#harness/admin-api');
const { action, agent, exposed } = require('#harness/http-flows');
const { useAgent } = require('./use-rig');

const triple = (source, type, target, more) => ({ source, type, target, ...more });

const HOME = {
  entities: [
    { name: 'Kitchen', type: 'room' },
    { name: 'Lamp', type: 'device', properties: { watts: 9 } },
    { name: 'Switch', type: 'control' },
  ],
  relationships: [triple('Lamp', 'located_in', 'Kitchen'), triple('Switch', 'controls', 'Lamp')],
};

/** A second agent on the same memory, with its action node on POST /other. */
const OTHER_AGENT = [
  agent('other', { persistentMemoryEnabled: true, x: 560, y: 60 }),
  action('others', { agent: 'other' }),
  exposed('/other', 'others'),
];

/** An agent's graph, as flows and the Graph tab reach it. Set `rig` before use. */
class GraphDriver {
  /** An empty memory, whose agent learns. */
  reset({ agent: properties, ...changes } = {}) {
    return this.rig.reset({ agent: { persistentMemoryEnabled: true, ...properties }, ...changes });
  }

  async load(items, changes) {
    await this.reset(changes);
    await this.rig.act('graph.merge', items);
  }

  /** One turn, from which the model extracts these items. */
  async learn(message, items, msg) {
    this.rig.server.script(({ schemaName }) => (schemaName ? { json: items } : 'ok'));
    await this.rig.say(message, msg);
    await this.rig.act('flush');
  }

  /** The stored graph as sorted names and sentences. */
  async stored(msg, path) {
    const { entities, relationships } = await this.rig.act('graph.get', {}, msg, path);
    const sentences = relationships.map(({ source, type, target }) => `${source} ${type} ${target}`);
    return { names: entities.map(({ name }) => name).sort(), sentences: sentences.sort() };
  }

  /** For a body that `ask` cannot send. */
  async postText(path, body, type = 'application/json') {
    const url = `${this.rig.nodeRed.adminUrl}/agent-memory/agents/agent/${path}`;
    return (await fetch(url, { method: 'POST', headers: { 'content-type': type, connection: 'close' }, body })).json();
  }

  /** The route's answer, or `{ status, error }`. With a body it is a POST. */
  async ask(path, body, nodeId = 'agent') {
    const answer = await callAdmin(this.rig.nodeRed, `${body ? 'POST' : 'GET'} agents/${nodeId}/${path}`, { body });
    return answer.status === 200 ? answer.body : { status: answer.status, ...answer.body };
  }

  /** As `ask`, but a refusal fails the test. */
  async call(...request) {
    const answer = await this.ask(...request);
    assert.equal(answer.error, undefined);
    return answer;
  }

  edit(edit, layer) {
    return this.call('graph/edits', { ...layer, edit });
  }

  async idOf(name, layer) {
    const [found] = await this.call(`graph/search?${new URLSearchParams({ q: name, ...layer })}`);
    assert.equal(found?.name, name);
    return found.id;
  }

  async entity(name) {
    return this.call(`graph/entities/${await this.idOf(name)}?ended=true`);
  }
}

function useGraph() {
  const graph = new GraphDriver();
  useAgent((rig) => (graph.rig = rig));
  return graph;
}

module.exports = { GraphDriver, HOME, OTHER_AGENT, triple, useGraph };
