// npm run bench:outage -- [--minutes N]
// People go on writing while the background model is down. Time is the fixture's clock, so a run takes seconds.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { AgentFixture } from '../harness/agent-fixture';
import { model } from '../harness/http-flows';
import { type ModelServer, type Script, startModelServer } from '../harness/model-server';
import { runScript } from '../scripts/run-script';

const TURN_EVERY_MS = 30_000;
const STEP_MS = 5_000;
const GIVE_UP_AFTER_MS = 900_000;

const OUTAGES: Record<string, ReturnType<Script> | null> = {
  'port closed': null,
  '503': { status: 503 },
  '429, Retry-After: 300': { status: 429, headers: { 'retry-after': '300' } },
  'key refused': { status: 401 },
  'no answer': { hang: true },
};

const extracts: Script = ({ last }) => {
  const [evidence, target] = [...last.text.matchAll(/I own (Boat \d+)/g)].at(-1) ?? [];
  return { json: { relationships: [{ source: 'user', type: 'owns', target, evidence }] } };
};

async function countLearnt(rig: AgentFixture): Promise<number> {
  return ((await rig.act('graph.get')) as { relationships: unknown[] }).relationships.length;
}

async function measure(rig: AgentFixture, failure: (typeof OUTAGES)[string], minutes: number): Promise<object> {
  let background: ModelServer = await startModelServer({ script: failure ? () => failure : extracts });
  const { url } = background;
  const nodes = [model(url, { id: 'background' })];
  await rig.reset({ agent: { persistentMemoryEnabled: true, backgroundModel: 'background' }, nodes });
  if (!failure) await background.close();
  const clock = await rig.startClock();
  try {
    const turns = Math.ceil((minutes * 60_000) / TURN_EVERY_MS);
    for (let turn = 1; turn <= turns; turn++) {
      await rig.say(`I own Boat ${turn}.`);
      await clock.pass(TURN_EVERY_MS, TURN_EVERY_MS / 2);
    }
    assert.equal(await countLearnt(rig), 0, 'The model was not down.');
    const requestsWhileDown = failure ? background.requests.length : 'none arrive';
    if (failure) background.script(extracts);
    else background = await startModelServer({ script: extracts, port: Number(new URL(url).port) });

    let waitedMs = 0;
    for (; waitedMs < GIVE_UP_AFTER_MS && (await countLearnt(rig)) === 0; waitedMs += STEP_MS) {
      await clock.pass(STEP_MS, STEP_MS);
    }
    await clock.until(async () => assert.equal(await countLearnt(rig), turns), 1_000);
    return { turns, learnt: await countLearnt(rig), requestsWhileDown, resumedAfterSeconds: waitedMs / 1000 };
  } finally {
    await rig.stopClock();
    await background.close();
  }
}

runScript(async () => {
  const minutes = Number(parseArgs({ options: { minutes: { type: 'string', default: '10' } } }).values.minutes);
  if (!(minutes > 0)) throw new Error('--minutes must be a number above 0.');
  console.log(`An outage of ${minutes} minutes, a turn every ${TURN_EVERY_MS / 1000} s, and no action afterwards`);
  const rig = await AgentFixture.open();
  const rows: Record<string, object> = {};
  try {
    for (const [name, failure] of Object.entries(OUTAGES)) rows[name] = await measure(rig, failure, minutes);
  } finally {
    console.table(rows);
    await rig.dispose();
  }
});
