const { sql } = require('kysely');
const { openStorage } = require('#lib/storage/storage');

const isExtraction = ({ schemaName }) => schemaName === 'memory_extraction';
const messageIn = ({ lastUser }) => /<message>\n(.*)\n<\/message>/s.exec(lastUser)?.[1];

function triple(text, more = {}) {
  const [source, type, target] = text.split('|');
  return { source, type, target, ...more };
}

const stating = (...triples) => ({ relationships: triples.map((text) => triple(text)) });

const SENTENCES = { 'work at': 'works_at', 'live in': 'lives_in', like: 'likes', know: 'knows' };

/** Understands "I work at X.", "I live in X.", "I like X.", "I know X." and "I gave up X." */
function understand(message) {
  const found = (verbs) => [...message.matchAll(new RegExp(`I (${verbs}) ([^.]+)\\.`, 'g'))];
  const toTriple = ([evidence, verb, target]) => triple(`user|${SENTENCES[verb] ?? 'likes'}|${target}`, { evidence });
  return {
    relationships: found(Object.keys(SENTENCES).join('|')).map(toTriple),
    retractions: found('gave up').map(toTriple),
  };
}

/** A script whose extractor answers from the table, or else understands the message. */
function extracting(table = {}, turn = () => 'ok') {
  return (request) => {
    if (!isExtraction(request)) return turn(request);
    const message = messageIn(request);
    return { json: table[message] ?? understand(message) };
  };
}

/** Says it and waits until it has been learnt. */
async function teach(rig, text, msg = {}, path = '/chat') {
  const reply = await rig.say(text, msg, path);
  await rig.act('flush');
  return reply;
}

/** The graph's relationships as sorted sentences. */
async function linksOf(rig, { history, path, ...msg } = {}) {
  const { relationships } = await rig.act('graph.get', { history }, msg, path);
  return relationships.map((r) => `${r.source} ${r.type} ${r.target}${r.validTo ? ' (ended)' : ''}`).sort();
}

/** Runs a statement on the rig's database, from outside Node-RED. */
async function query(rig, statement) {
  const storage = await openStorage(rig.storage);
  try {
    return (await sql.raw(statement).execute(storage.db)).rows;
  } finally {
    await storage.close();
  }
}

async function admin(rig, path, body) {
  const post = body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return (await fetch(`${rig.nodeRed.adminUrl}/agent-memory/agents/${path}`, post)).json();
}

module.exports = { admin, extracting, isExtraction, linksOf, messageIn, query, stating, teach, triple };
