const assert = require('node:assert/strict');
const { callAdmin } = require('#harness/admin-api');
const { eventually } = require('#harness/eventually');
const { model } = require('#harness/http-flows');
const { openStorage } = require('#lib/storage/storage');

const TOPICS = [/peanut|\beat\b/i, /parrot|\bpet\b/i, /boiler|\bcold\b/i, /telescope|\bgift\b/i];

/** A dimension for each topic, and one for all else. It stands in for meaning, and shows nothing about quality. */
function topicVector(text) {
  const topics = TOPICS.map((topic) => Number(topic.test(text)));
  return [...topics, topics.includes(1) ? 0 : 1];
}

const byTopic = ({ inputs }) => inputs.map(topicVector);
const said = (text, more) => ({ role: 'user', text, ...more });

let sessions = 0;

/** Each in a session of its own, so that none is found as another's neighbour. */
const apart = (...texts) => texts.map((text) => said(text, { sessionId: `apart ${sessions++}` }));

/** A flow under User scope whose memory has an embedding model, and with `rerank` a reranking one. */
function withMeaning({ server }, { embedding, rerank, agent, memory, nodes = [], ...others } = {}) {
  return {
    agent: { recallEnabled: true, ...agent },
    memory: { scope: 'user', embeddingModel: 'embedder', ...(rerank && { rerankModel: 'reranker' }), ...memory },
    nodes: [
      model(server.url, { id: 'embedder', model: 'topics', ...embedding }),
      model(server.url, { id: 'reranker', model: 'ranks', ...rerank }),
      ...nodes,
    ],
    ...others,
  };
}

const progressOf = async ({ nodeRed }) => (await callAdmin(nodeRed, 'GET agents/agent/embedding')).body;

/** Resolves when the agent has exactly this many items, and has dealt with each. */
function embedded(rig, count) {
  return eventually(async () => {
    const { state, done, total } = await progressOf(rig);
    assert.deepEqual({ state, done, total }, { state: 'done', done: count, total: count });
  });
}

async function storedVectors(rig) {
  const storage = await openStorage(rig.storage);
  const rows = storage.db.selectFrom('_am_vectors').selectAll().orderBy('id').execute();
  return rows.finally(() => storage.close());
}

const recalledBlock = ({ prompt }) => /<recalled>[^]*<\/recalled>/.exec(prompt.system)?.[0] ?? '';

module.exports = { apart, byTopic, embedded, progressOf, recalledBlock, said, storedVectors, topicVector, withMeaning };
