// npm run bench:endpoint [-- --turns 600]: what the endpoint adds to a turn, and whether it holds 100 streams.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { OpenAI } from 'openai';
import { Client } from 'undici';
import { AgentRig } from '../harness/agent-rig';
import { exposed, functionNode } from '../harness/http-flows';
import { lean } from '../harness/lean-node-red';
import { runScript } from '../scripts/run-script';
import { range } from './speed/corpus';
import { timeEach } from './speed/time-each';
import { medianTimes, type Subject } from './speed/timing';

const KEY = 'the-key-of-the-benchmark';
const HISTORY_MESSAGES = 20;
const STREAMS = 100;
const STREAM_WORDS = 200;
const MAX_ADDED_MS = 5;
const PER_ROUND = 20;

interface Message {
  role: 'user' | 'assistant';
  content: string;
}

function timed(work: (index: number) => Promise<unknown>): Subject {
  return (indexes) => timeEach(indexes, work);
}

/** Both ways cross HTTP once, so the wire's bare round trip is timed too, and taken off its turn. */
async function timeTurns(rig: AgentRig, turns: number): Promise<Record<'echo' | 'wire' | 'endpoint', number>> {
  const http = new Client(rig.nodeRed.url);
  async function post(path: string, body: object): Promise<void> {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${KEY}` };
    const answer = await http.request({ path, method: 'POST', headers, body: JSON.stringify(body) });
    assert.equal(answer.statusCode, 200, await answer.body.text());
  }
  const question = (index: number): string => `What was the reading of meter ${index} this morning?`;
  const chat: Message[] = [];
  async function converse(index: number): Promise<void> {
    chat.push({ role: 'user', content: question(index) });
    await post('/ai/v1/chat/completions', {
      model: 'agent',
      user: 'client',
      messages: chat.slice(-HISTORY_MESSAGES - 1),
    });
    chat.push({ role: 'assistant', content: 'ok' });
  }
  const subjects = {
    echo: timed((index) => post('/echo', { payload: question(index), userId: 'wire' })),
    wire: timed((index) => post('/chat', { payload: question(index), userId: 'wire' })),
    endpoint: timed(converse),
  };
  const schedule = { warmUp: Math.min(turns, 200), rounds: Math.ceil(turns / PER_ROUND), perRound: PER_ROUND };
  return medianTimes(subjects, schedule).finally(() => http.close());
}

/** The model answers none until all have reached it, so all are open at once. Returns how many came whole. */
async function holdStreams(rig: AgentRig): Promise<number> {
  const replyTo = (name: string): string =>
    range(STREAM_WORDS)
      .map((word) => `${name}-${word}`)
      .join(' ');
  let release: () => void;
  const allOpen = new Promise<void>((resolve) => (release = resolve));
  let open = 0;
  rig.server.script(async ({ lastUser }) => {
    if (++open === STREAMS) release();
    await allOpen;
    return replyTo(lastUser);
  });
  const client = new OpenAI({ baseURL: `${rig.nodeRed.url}/ai/v1`, apiKey: KEY, timeout: 60_000, maxRetries: 0 });
  const outcomes = range(STREAMS).map(async (index) => {
    const user = `user${index}`;
    const stream = client.chat.completions.stream({
      model: 'agent',
      user,
      messages: [{ role: 'user', content: user }],
    });
    return (await stream.finalContent().catch(() => null)) === replyTo(user);
  });
  return (await Promise.all(outcomes)).filter(Boolean).length;
}

runScript(async () => {
  const { values } = parseArgs({ options: { turns: { type: 'string', default: '600' } } });
  const rig = await AgentRig.start(lean());
  try {
    await rig.reset({
      memory: { scope: 'user' },
      nodes: [
        { id: 'endpoint', type: 'agent-endpoint', agent: 'agent', path: '/ai' },
        functionNode('echo', 'return msg;'),
        exposed('/echo', 'echo'),
      ],
      credentials: { endpoint: { keys: JSON.stringify([{ key: KEY }]) } },
    });
    const { echo, wire, endpoint } = await timeTurns(rig, Number(values.turns));
    const added = endpoint - (wire - echo);
    const started = performance.now();
    const whole = await holdStreams(rig);
    const seconds = (performance.now() - started) / 1000;
    const verdict = (isMet: boolean): string => (isMet ? 'met' : 'MISSED');
    console.log(`Medians of ${values.turns} turns with ${HISTORY_MESSAGES} messages of history, on ${rig.storage.engine}, with a scripted model:
  a turn through HTTP In        ${wire.toFixed(2)} ms
  that flow without the agent   ${echo.toFixed(2)} ms
  a turn through the endpoint   ${endpoint.toFixed(2)} ms
  added, with HTTP              ${added.toFixed(2)} ms (under ${MAX_ADDED_MS}: ${verdict(added < MAX_ADDED_MS)})
${STREAMS} streams of ${STREAM_WORDS} words at once: ${whole} whole, in ${seconds.toFixed(1)} s (${verdict(whole === STREAMS)})`);
    return added < MAX_ADDED_MS && whole === STREAMS ? 0 : 1;
  } finally {
    await rig.dispose();
  }
});
