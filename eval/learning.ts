// How well a model learns from conversations. The method and the options are in docs/learning.md.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { install } from '@sinonjs/fake-timers';
import { embedNodeRed } from '../harness/in-process/node-red';
import type { FlowHost } from '../harness/node-red';
import { messageOf } from '../lib/common/agent-error';
import { batchesOf } from '../lib/common/batches';
import { type Exchange, startExchange } from './common/exchange';
import { type NamedModel, namedModel } from './common/named-model';
import { Agents } from './learning/agents';
import { ASKED_ON, type Conversation, readConversations, SETS } from './learning/conversations';
import { ask, learn } from './learning/converse';
import { judge, JUDGE } from './learning/judge';
import { report, Results } from './learning/results';

const { values: options } = parseArgs({
  options: {
    set: { type: 'string', default: 'all' },
    only: { type: 'string', default: '' },
    out: { type: 'string' },
    'at-once': { type: 'string', default: '4' },
    'max-output-tokens': { type: 'string' },
    temperature: { type: 'string' },
    'graph-tool': { type: 'boolean', default: false },
    exchange: { type: 'boolean', default: false },
  },
});

const ANSWERING = {
  systemInstruction: 'You are a helpful assistant. Answer briefly. If you do not know, say so.',
  persistentMemoryEnabled: true,
  learn: false,
  context: 'none',
  graphTool: options['graph-tool'],
};

interface Run {
  nodeRed: FlowHost;
  results: Results;
  exchange: Exchange | undefined;
}

function agentsFor({ nodeRed, exchange }: Run, chosen: NamedModel, batch: Conversation[], settings = {}): Agents {
  const relay = exchange && { provider: 'openai-compatible', baseUrl: exchange.url, apiKey: '' };
  const ids = batch.map(({ id }) => id);
  return new Agents(nodeRed, { ...chosen, ...settings, ...relay }, ids);
}

/** Each stage has files of its own, so that whoever answers the questions need not have seen the conversations. */
function begin({ exchange }: Run, stage: string): void {
  if (exchange) exchange.stage = stage;
}

async function converse(run: Run, chosen: NamedModel, batch: Conversation[]): Promise<void> {
  const settings = { maxOutputTokens: options['max-output-tokens'], temperature: options.temperature };
  const agents = agentsFor(run, chosen, batch, settings);
  begin(run, 'learn');
  await agents.deploy({ persistentMemoryEnabled: true });
  const learnt = await Promise.all(batch.map(async (each) => ({ each, result: await learn(agents, each) })));
  begin(run, 'ask');
  await agents.deploy(ANSWERING);
  const setup = { model: chosen.model, graphTool: options['graph-tool'] };
  await Promise.all(
    learnt.map(async ({ each, result }) =>
      run.results.set(each, { ...setup, ...result, replies: await ask(agents, each) }),
    ),
  );
}

async function grade(run: Run, chosen: NamedModel, batch: Conversation[]): Promise<void> {
  const agents = agentsFor(run, chosen, batch);
  begin(run, 'judge');
  await agents.deploy(JUDGE);
  await Promise.all(
    run.results.of(batch).map(async ({ conversation, ...result }) => {
      const verdict = { judge: chosen.model, ...(await judge(agents, conversation, result)) };
      run.results.set(conversation, { ...result, verdict });
    }),
  );
}

async function main(): Promise<void> {
  const [learner, grader] = [namedModel('AGENT'), namedModel('JUDGE')];
  if (!learner && !options.out) {
    throw new Error('Set AGENT_MODEL, with AGENT_BASE_URL or AGENT_API_KEY. See docs/learning.md.');
  }
  const sets = SETS.filter((set) => [set, 'all'].includes(options.set));
  if (sets.length === 0) throw new Error(`--set must be one of: all, ${SETS.join(', ')}.`);
  const atOnce = options.exchange ? Infinity : Number(options['at-once']);
  if (!(atOnce >= 1)) throw new Error('--at-once must be a number, 1 or more.');
  const chosen = sets.map((set) => ({ set, all: readConversations(set).filter(({ id }) => id.match(options.only)) }));
  const conversations = chosen.flatMap(({ all }) => all);
  const inBatches = (all: Conversation[]): Iterable<Conversation[]> =>
    batchesOf(all, Math.min(atOnce, conversations.length));
  const out = options.out ?? join('.cache', 'eval', `learning-${Date.now()}`);
  console.log(`Results are kept in ${out}. Pass it as --out to go on after a stop.`);

  process.env.TZ = 'UTC';
  install({ now: Date.parse(`${ASKED_ON}T09:00Z`), toFake: ['Date'], shouldAdvanceTime: true });
  const results = new Results(join(out, 'results'));
  const exchange = options.exchange ? await startExchange(out) : undefined;
  const run = { nodeRed: await embedNodeRed(), results, exchange };
  if (learner) {
    for (const batch of inBatches(conversations.filter((each) => !results.get(each)))) {
      await converse(run, learner, batch);
      console.log(`${results.of(conversations).length} of ${conversations.length} conversations are done.`);
    }
  }
  if (grader) {
    const unjudged = results.of(conversations).flatMap(({ verdict, conversation }) => (verdict ? [] : conversation));
    for (const batch of inBatches(unjudged)) await grade(run, grader, batch);
  }
  await run.nodeRed.dispose();
  await exchange?.close();
  for (const { set, all } of chosen) console.log(`\n${set}: ${report(results.of(all), all.length)}`);
}

main().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);
