// What reading groups costs a private turn. The method is in docs/benchmarks.md.
import { startModelServer } from '../harness/model-server';
import { runScript } from '../scripts/run-script';
import { benchAgent, BenchNodeRed } from './speed/bench-node-red';
import { entityAt, messageAt, questionAbout, range, triplesOf } from './speed/corpus';
import type { Msg } from './speed/probe';
import { medianTimes, type Subject } from './speed/timing';

const GROUP_IDS = range(50).map((index) => `group-${index}`);
const ADDRESS = { groupId: 'groupId', groupIdType: 'msg', groups: 'groups', groupsType: 'msg' };
const EACH = { messages: 1_000, facts: 10, relationships: 100, entities: 50 };
const MOST = 2;

/** The user and every group hold the same amounts, in the same words, so that each has something to say. */
async function fill(red: BenchNodeRed, ids: Msg): Promise<void> {
  const facts = range(EACH.facts).map((n) => ({ key: `fact_${n}`, value: messageAt(n).text.slice(0, 40) }));
  await red.run('bot', 'messages.add', range(EACH.messages).map(messageAt), ids);
  await red.run('bot', 'facts.set', facts, ids);
  await red.run('bot', 'graph.merge', { relationships: triplesOf(EACH.relationships, EACH.entities) }, ids);
}

runScript(async () => {
  const server = await startModelServer();
  const red = await BenchNodeRed.start({}, server.url);
  try {
    const remembers = { persistentMemoryEnabled: true, learn: false, recallEnabled: true };
    const nodes = benchAgent('bot', remembers, { scope: 'user' });
    await red.deploy(
      nodes.map((node) => (node.id === 'bot' || node.id === 'bot-action' ? { ...node, ...ADDRESS } : node)),
    );
    for (const userId of ['alone', 'member']) await fill(red, { userId });
    for (const groupId of GROUP_IDS) await fill(red, { userId: 'other', groupId });

    const turns =
      (ids: Msg): Subject =>
      (indexes) =>
        red.call(
          'time',
          'bot',
          indexes.map((n) => ({ payload: `${questionAbout(n)} And who is ${entityAt(n % EACH.entities)}?`, ...ids })),
        );
    const { none, all } = await medianTimes(
      { none: turns({ userId: 'alone' }), all: turns({ userId: 'member', groups: GROUP_IDS }) },
      { warmUp: 30, rounds: 10, perRound: 10 },
    );
    if (!server.requests.at(-1)?.system.includes('<group_facts>')) throw new Error('The groups were not read.');
    console.log(`A private turn that reads no group: ${none.toFixed(1)} ms`);
    console.log(`One that reads ${GROUP_IDS.length} groups: ${all.toFixed(1)} ms`);
    console.log(
      `Ratio: ${(all / none).toFixed(2)} (${all / none <= MOST ? 'within' : 'MISSES'} the target of ${MOST})`,
    );
    return 0;
  } finally {
    await red.nodeRed.dispose();
    await server.close();
  }
});
