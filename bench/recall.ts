// How much recall finds, and how fast. The method and the options are in docs/recall.md.
// With AGENT_TEST_POSTGRES_URL it runs on that server.
import { parseArgs } from 'node:util';
import { AgentFixture } from '../harness/agent-fixture';
import { AgentRig } from '../harness/agent-rig';
import { ENGINE } from '../harness/storage';
import { runScript } from '../scripts/run-script';
import { type Conversation, readBeam, readLocomo, readXquad } from './recall/datasets';
import { MEANING_OPTIONS, MeaningServers, type Rig } from './recall/meaning-servers';
import { agentSearch, plainBm25, plainVectors, type Search, shareFound, storeAll } from './recall/quality';
import { printScale } from './recall/scale';

const { values: options } = parseArgs({
  options: {
    locomo: { type: 'string' },
    beam: { type: 'string' },
    xquad: { type: 'string' },
    scale: { type: 'boolean' },
    messages: { type: 'string', default: '1000000' },
    dimensions: { type: 'string', default: '384' },
    ...MEANING_OPTIONS,
  },
});

interface Dataset {
  name: string;
  conversations: Conversation[];
  /** How many messages are asked for. */
  limit: number;
}

function readDatasets(): Dataset[] {
  const { locomo, beam, xquad } = options;
  return [
    ...(locomo ? [{ name: 'LoCoMo', conversations: readLocomo(locomo), limit: 10 }] : []),
    ...(beam ? [{ name: 'BEAM', conversations: readBeam(beam), limit: 10 }] : []),
    ...(xquad ? readXquad(xquad) : []).map((each) => ({
      name: `XQuAD ${each.language}`,
      conversations: [each],
      limit: 3,
    })),
  ];
}

async function printQuality(rig: Rig, servers: MeaningServers, { name, conversations, limit }: Dataset): Promise<void> {
  const questions = conversations.flatMap((each) => each.questions.map(({ text }) => text));
  const figures: string[] = [];
  const measure = async (label: string, search: Search): Promise<void> => {
    const { mean, interval } = await shareFound(conversations, search, limit);
    figures.push(`${label} ${mean.toFixed(1)} ± ${interval.toFixed(1)}`);
  };
  await rig.reset(servers.flowFor(rig, []));
  const search = agentSearch(rig, await storeAll(rig, conversations));
  await measure('plain BM25', plainBm25);
  await measure('words', search);
  if (options.embedding) {
    await measure('vectors', plainVectors(servers));
    await rig.deploy(servers.flowFor(rig, ['embedding']));
    await measure('fused', search);
  }
  if (options.rerank) {
    await rig.deploy(servers.flowFor(rig, ['embedding', 'rerank']));
    await servers.rehearse(rig, questions, () => shareFound(conversations, search, limit));
    await measure('reranked', search);
  }
  const warning = /\[warn\] \[agent.*/.exec(rig.nodeRed.log());
  if (warning) throw new Error(`The figures for ${name} would be wrong: ${warning[0]}`);
  console.log(`${name}, ${questions.length} questions, recall@${limit}: ${figures.join(', ')}`);
}

runScript(async () => {
  const datasets = readDatasets();
  if (datasets.length === 0 && !options.scale) {
    throw new Error('Name what to measure: --locomo <file> --beam <folder> --xquad <folder> --scale');
  }
  console.log(`Engine: ${ENGINE}. Embedding: ${options.embedding ?? 'none'}. Reranking: ${options.rerank ?? 'none'}.`);
  const [fixture, servers] = [await AgentFixture.open(), new MeaningServers(options)];
  try {
    for (const dataset of datasets) await printQuality(fixture, servers, dataset);
  } finally {
    await fixture.dispose();
    await servers.stop();
  }
  if (!options.scale) return;
  const rig = await AgentRig.start();
  await printScale(rig, Number(options.messages), Number(options.dimensions)).finally(() => rig.dispose());
});
