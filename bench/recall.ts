// npm run bench:recall -- [--locomo <locomo10.json>] [--beam <chats/100K>] [--scale]
// With AGENT_TEST_POSTGRES_URL it runs on that server.
import { parseArgs } from 'node:util';
import { runScript } from '../scripts/run-script';
import { AgentRig } from '../harness/agent-rig';
import { ENGINE } from '../harness/storage';
import { type Conversation, readBeam, readLocomo } from './recall/datasets';
import { agentRetriever, plainBm25, recallAtTen } from './recall/quality';
import { timesAtScale } from './recall/scale';

const STORED_MESSAGES = 1_000_000;

async function printQuality(rig: AgentRig, name: string, conversations: Conversation[]): Promise<void> {
  await rig.reset({ memory: { scope: 'user' } });
  const { mean, interval, questions } = await recallAtTen(conversations, agentRetriever(rig));
  const plain = await recallAtTen(conversations, plainBm25);
  console.log(
    `${name}, ${conversations.length} conversations, ${questions} questions: ` +
      `recall@10 ${mean.toFixed(1)} ± ${interval.toFixed(1)}, plain BM25 ${plain.mean.toFixed(1)}`,
  );
}

runScript(async () => {
  const { locomo, beam, scale } = parseArgs({
    options: { locomo: { type: 'string' }, beam: { type: 'string' }, scale: { type: 'boolean' } },
  }).values;
  if (!locomo && !beam && !scale) {
    throw new Error('Name what to measure: npm run bench:recall -- --locomo <file> --beam <folder> --scale');
  }
  const datasets = { LoCoMo: locomo && readLocomo(locomo), BEAM: beam && readBeam(beam) };
  const rig = await AgentRig.start();
  try {
    console.log(`Engine: ${ENGINE}`);
    for (const [name, conversations] of Object.entries(datasets)) {
      if (conversations) await printQuality(rig, name, conversations);
    }
    if (!scale) return;
    const { alone, amongOthers, forget } = await timesAtScale(rig, STORED_MESSAGES);
    console.log(
      `A user with 1,000 messages: ${alone.toFixed(2)} ms alone, ${amongOthers.toFixed(2)} ms among ` +
        `${STORED_MESSAGES.toLocaleString('en-US')}, ${(amongOthers / alone).toFixed(2)} times`,
    );
    console.log(`Forgetting that user: ${(forget / 1000).toFixed(1)} s`);
  } finally {
    await rig.dispose();
  }
});
