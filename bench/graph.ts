// npm run bench:graph -- <triples.tsv> [copies]
import { AgentRig } from '../harness/agent-rig';
import { ENGINE } from '../harness/storage';
import { groupBy, topKeys } from '../lib/common/collections';
import { cleanName, nameKey } from '../lib/graph/model/names';
import { relationType } from '../lib/graph/model/relation-types';
import { firstLines } from '../lib/jobs/learning/cut-text';
import { extractionRequest } from '../lib/jobs/learning/extraction-request';
import { cutTurn } from '../lib/jobs/learning/extraction-turn';
import { planReadings } from '../lib/jobs/learning/plan-readings';
import { ANY_VOCABULARY } from '../lib/jobs/learning/vocabulary';
import { AGENT_WIDE } from '../lib/memory/audience';
import type { StorageConfig } from '../lib/storage/engine';
import { StorageClient } from '../lib/worker/storage-client';
import { runScript } from '../scripts/run-script';
import { range, type Triple } from './speed/corpus';
import { timeEach } from './speed/time-each';
import { median, medianTimes, type Subject } from './speed/timing';
import { mergeTriples, readTriples } from './triples';

const QUESTIONS = 1_000;
const BUDGET = 4_000;
const NEWEST_ENTITIES = 100;
const COPIES = 9;
const HUBS = 10;
const graph = { agentId: 'agent', layer: AGENT_WIDE };
const speaker = { userId: null, name: null };

function questionOf({ source, type }: Triple): string {
  return `What is the ${[...new Set(type.match(/[\p{L}\p{N}]+/gu))].join(' ')} of ${source}?`;
}

function percent(hits: number): string {
  return `${((100 * hits) / QUESTIONS).toFixed(1)}%`;
}

async function hitsInBlock(rig: AgentRig, asked: Triple[]): Promise<number> {
  let hits = 0;
  for (const triple of asked) {
    const block = (await rig.act('context', { query: questionOf(triple) })) as string;
    if (block.length > BUDGET) throw new Error(`A block has ${block.length} characters.`);
    const line = nameKey(`- ${triple.source} ${relationType(triple.type)} ${triple.target}`);
    if (block.split('\n').some((shown) => nameKey(shown.replace(/ \(known since [\d-]+\)$/, '')) === line)) hits += 1;
  }
  return hits;
}

/** The simple way: the entities mentioned last and the relationships among them, whatever their length. */
function hitsAmongNewest(triples: Triple[], asked: Triple[]): number {
  const names = triples.flatMap(({ source, target }) => [source, target]).reverse();
  const newest = new Set([...new Set(names)].slice(0, NEWEST_ENTITIES));
  return asked.filter(({ source, target }) => newest.has(source) && newest.has(target)).length;
}

/** Every word of every name gets the copy's suffix, so that no copy shares an entity or a word with another. */
function renamed(triples: Triple[], copy: number): Triple[] {
  const rename = (name: string): string => cleanName(name).replace(/[\p{L}\p{N}]+/gu, `$&q${copy}`);
  return triples.map(({ source, type, target }) => ({ source: rename(source), type, target: rename(target) }));
}

async function load(rig: AgentRig, graphs: Triple[][]): Promise<StorageConfig> {
  await rig.reset({ agent: { persistentMemoryEnabled: true, memoryBudget: BUDGET, exclusiveRelations: '' } });
  for (const triples of graphs) await mergeTriples(rig, triples);
  return rig.storage;
}

function selecting(client: StorageClient, asked: Triple[]): Subject {
  return (indexes) =>
    timeEach(indexes, (index) => {
      const query = questionOf(asked[index % asked.length]!);
      return client.call('graphBlock', { graph, speaker, query, recentText: '', budget: BUDGET });
    });
}

/** Through the action node, from each entity asked about and from the ten with the most relationships. */
async function queryTimes(rig: AgentRig, triples: Triple[], asked: Triple[]): Promise<string> {
  const ends = groupBy(
    triples.flatMap(({ source, target }) => [source, target]),
    (name) => name,
  );
  const hubs = topKeys(new Map([...ends].map(([name, all]) => [name, all.length])), HUBS);
  const totals: number[] = [];
  const timesFrom = (names: string[]): Promise<number[]> =>
    timeEach(range(names.length), async (index) => {
      totals.push(((await rig.act('graph.query', { entity: names[index], depth: 2 })) as { total: number }).total);
    });
  const sources = asked.filter((_, index) => index % 5 === 0).map(({ source }) => source);
  await timesFrom(sources.slice(0, 20));
  const usual = (await timesFrom(sources)).sort((a, b) => a - b);
  let slowestHub = 0;
  for (const hub of hubs) slowestHub = Math.max(slowestHub, median(await timesFrom(range(5).map(() => hub))));
  const figures = [median(usual), usual[Math.floor(usual.length * 0.95)] ?? 0, slowestHub].map((ms) => ms.toFixed(1));
  return `median ${figures[0]} ms, 95th percentile ${figures[1]} ms, from the slowest hub ${figures[2]} ms; up to ${Math.max(...totals)} entities found`;
}

/** The longest that another user's merge waits while all the triples go in with one request. */
async function longestWait(client: StorageClient, triples: Triple[]): Promise<number> {
  const merge = (agentId: string, relationships: Triple[]): Promise<unknown> =>
    client.call('mergeItems', {
      graph: { agentId, layer: AGENT_WIDE },
      speaker,
      source: { agentId, runId: null, sessionId: null, userId: null, time: new Date().toISOString() },
      json: JSON.stringify({ relationships }),
      exclusiveRelations: [],
      redactSecrets: true,
    });
  await merge('small', triples.slice(0, 1));
  const progress = { isDone: false };
  const large = merge('large', triples).finally(() => (progress.isDone = true));
  const waits: number[] = [];
  while (!progress.isDone)
    waits.push(...(await timeEach([waits.length], (index) => merge('small', [triples[index % triples.length]!]))));
  await large;
  return Math.max(...waits);
}

/** With a turn that is too long in every part and names the entities asked about. */
async function longestExtractionRequest(client: StorageClient, asked: Triple[]): Promise<number> {
  const sizes: number[] = [];
  for (const start of range(20)) {
    const text = asked.slice(start * 40).reduce((all, triple) => `${all} ${questionOf(triple)}`, '');
    const texts = { message: text, reply: text, toolResults: range(10).map(() => ({ tool: 'lookup', text })) };
    const turn = cutTurn({ ...texts, time: new Date().toISOString(), speaker, learnFromReplies: start % 2 === 0 });
    const related = await client.call('relatedGraph', { graph, speaker, text: turn.message });
    const { readings, knownChars } = planReadings(turn, [], ANY_VOCABULARY, Infinity);
    const known = firstLines(related, knownChars);
    for (const reading of readings) sizes.push(JSON.stringify(extractionRequest({ ...reading, known })).length);
  }
  return Math.max(...sizes);
}

runScript(async () => {
  const [path, copiesText = COPIES] = process.argv.slice(2);
  const copies = Number(copiesText);
  if (!path) throw new Error('Name a file of triples: npm run bench:graph -- <triples.tsv>');
  const triples = readTriples(path);
  const asked = range(QUESTIONS).map((index) => triples[Math.floor((index * triples.length) / QUESTIONS)]!);
  const rig = await AgentRig.start();
  const clients: StorageClient[] = [];
  try {
    console.log(`Engine: ${ENGINE}. ${triples.length} triples, ${QUESTIONS} questions.`);
    const configs = [await load(rig, [triples])];
    console.log(`The block holds the triple: ${percent(await hitsInBlock(rig, asked))}`);
    console.log(`The newest ${NEWEST_ENTITIES} entities hold it: ${percent(hitsAmongNewest(triples, asked))}`);
    console.log(`graph.query at depth 2: ${await queryTimes(rig, triples, asked)}`);

    configs.push(await load(rig, [triples, ...range(copies).map((copy) => renamed(triples, copy))]));
    await rig.nodeRed.deploy([]);
    clients.push(...configs.map((config) => StorageClient.acquire(config)));
    const subjects = { one: selecting(clients[0]!, asked), ten: selecting(clients[1]!, asked) };
    const { one, ten } = await medianTimes(subjects, { warmUp: 100, rounds: 40, perRound: 25 });
    const times = `${one.toFixed(2)} ms, and ${ten.toFixed(2)} ms with ${copies} copies added`;
    console.log(`Median selection: ${times}, ${(ten / one).toFixed(2)} times`);
    console.log(`Longest extraction request: ${await longestExtractionRequest(clients[1]!, asked)} characters`);
    console.log(
      `Longest wait beside one merge of all triples: ${(await longestWait(clients[0]!, triples)).toFixed(0)} ms`,
    );
  } finally {
    await Promise.all([rig.dispose(), ...clients.map((client) => client.release())]);
  }
});
