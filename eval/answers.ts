// How well a model answers LoCoMo's questions through the real turn. The method and the options are in docs/recall.md.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { request } from 'undici';
import { type Conversation, readLocomo } from '../bench/recall/datasets';
import { MEANING_OPTIONS, MeaningServers, untilEmbedded } from '../bench/recall/meaning-servers';
import { storeAll } from '../bench/recall/quality';
import { AgentFixture } from '../harness/agent-fixture';
import type { RigFlow } from '../harness/agent-rig';
import { messageOf } from '../lib/common/agent-error';
import { AGENT_PROPERTIES } from '../nodes/agent/properties';
import { report, Results } from './answers/results';
import { ANSWERING, JUDGING } from './answers/roles';
import { type Asked, sampleOf } from './answers/sample';
import { type Exchange, startExchange } from './common/exchange';
import { type NamedModel, namedModel } from './common/named-model';

const { values: options } = parseArgs({
  options: {
    locomo: { type: 'string' },
    sample: { type: 'string', default: '100' },
    seed: { type: 'string', default: '1' },
    budget: { type: 'string', default: String(AGENT_PROPERTIES.memoryBudget.value) },
    out: { type: 'string' },
    exchange: { type: 'boolean', default: false },
    ...MEANING_OPTIONS,
  },
});

/** A model behind files may take hours. */
const TIMEOUT_SECONDS = 86_400;
/** Behind files all turns are open at once. They start apart, so that none waits for another's search. */
const STAGGER_MS = 250;

interface Run {
  rig: AgentFixture;
  results: Results;
  exchange: Exchange | undefined;
}

function withModel({ exchange }: Run, { apiKey, ...chosen }: NamedModel, agent: object): RigFlow {
  const relay = exchange && { provider: 'openai-compatible', baseUrl: exchange.url };
  return { model: { ...chosen, ...relay }, apiKey: relay ? '' : apiKey, agent: { ...agent, timeout: TIMEOUT_SECONDS } };
}

async function say<Payload>({ rig }: Run, msg: object): Promise<Payload> {
  const { body } = await request(`${rig.nodeRed.url}/chat`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(msg),
    headersTimeout: 0,
    reset: true,
  });
  type Reply = { payload: Payload; agent?: { warnings?: string[] }; error?: { message: string } };
  const { payload, agent, error } = (await body.json()) as Reply;
  if (error) throw new Error(error.message);
  for (const warning of agent?.warnings ?? []) console.warn(warning);
  return payload;
}

async function forEach(run: Run, stage: string, all: Asked[], work: (each: Asked) => Promise<void>): Promise<void> {
  if (run.exchange) {
    run.exchange.stage = stage;
    await Promise.all(all.map((each, index) => sleep(index * STAGGER_MS).then(() => work(each))));
  } else for (const each of all) await work(each);
}

async function answer(run: Run, chosen: NamedModel, conversations: Conversation[], all: Asked[]): Promise<void> {
  const { rig, results } = run;
  const servers = new MeaningServers(options);
  const agent = { ...ANSWERING, memoryBudget: options.budget };
  await rig.reset({ ...servers.flowFor(rig, ['embedding', 'rerank']), ...withModel(run, chosen, agent) });
  await untilEmbedded(rig, (await storeAll(rig, conversations)).size);
  const questions = all.map(({ text }) => text);
  await servers.rehearse(rig, questions, async () => {
    for (const { text, userId } of all) await rig.act('context', text, { userId });
  });
  const setup = `${chosen.model} (embedding: ${options.embedding ?? 'none'}, reranking: ${options.rerank ?? 'none'}, budget: ${options.budget})`;
  await forEach(run, 'answer', all, async (asked) => {
    const { text: question, answer: expected, category, userId, id } = asked;
    const caller = { userId, sessionId: `question ${id}` };
    const reply = await say<string>(run, { payload: question, ...caller });
    // No later question may recall this answer.
    await rig.act('history.clear', undefined, caller);
    results.set(asked, { question, expected, category, setup, reply });
  });
  await servers.stop();
}

async function judge(run: Run, chosen: NamedModel, all: Asked[]): Promise<void> {
  await run.rig.reset(withModel(run, chosen, JUDGING));
  await forEach(run, 'judge', all, async (asked) => {
    const result = run.results.get(asked)!;
    const { question, expected, reply } = result;
    const payload = JSON.stringify({ question, expected, reply });
    const { right } = await say<{ right: boolean }>(run, { payload, sessionId: asked.id });
    run.results.set(asked, { ...result, judge: chosen.model, right });
  });
}

async function main(): Promise<void> {
  const [answerer, grader] = [namedModel('AGENT'), namedModel('JUDGE')];
  if (!options.locomo) throw new Error('Name the data: --locomo <locomo10.json>. See docs/recall.md.');
  if (!answerer && !options.out) throw new Error('Set AGENT_MODEL, with AGENT_BASE_URL or AGENT_API_KEY.');
  if (!(Number(options.sample) >= 1)) throw new Error('--sample must be a number, 1 or more.');
  const conversations = readLocomo(options.locomo);
  const all = sampleOf(conversations, Number(options.sample), options.seed);
  const out = options.out ?? join('.cache', 'eval', `answers-${Date.now()}`);
  console.log(`Results are kept in ${out}. Pass it as --out to go on after a stop.`);

  process.env.TZ = 'UTC';
  const results = new Results(out);
  const exchange = options.exchange ? await startExchange(out) : undefined;
  const run = { rig: await AgentFixture.open(), results, exchange };
  const unanswered = all.filter((asked) => !results.get(asked));
  if (answerer && unanswered.length > 0) await answer(run, answerer, conversations, unanswered);
  const unjudged = all.filter((asked) => results.get(asked) && !results.get(asked)?.judge);
  if (grader && unjudged.length > 0) await judge(run, grader, unjudged);
  await run.rig.dispose();
  await exchange?.close();
  const answered = all.flatMap((asked) => results.get(asked) ?? []);
  console.log(report(answered, all.length));
}

main().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);
