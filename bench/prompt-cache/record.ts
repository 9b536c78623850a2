import assert from 'node:assert/strict';
import type { AgentFixture } from '../../harness/agent-fixture';
import type { Script } from '../../harness/model-server';
import { type Exchange, exchangeAt } from './conversation';

export const TURNS = 30;
const TURNS_FOR_EACH_FACT = 5;
const PAUSE_MS = 60_000;
const EARLIER = { exchanges: 100, facts: 20 };
const USER = { userId: 'gardener' };

const AGENT = {
  systemInstruction: 'You are a gardening assistant. Keep lasting details about the user with memory_write.',
  persistentMemoryEnabled: true,
  recallEnabled: true,
  graphTool: true,
};

export interface Scenario {
  promptCache: boolean;
  /** `new` starts with nothing; `full` with enough earlier talk to fill the default budgets. */
  memory: 'new' | 'full';
}

export interface RecordedCall {
  purpose: 'turn' | 'after a tool' | 'background';
  body: Record<string, unknown>;
}

function scriptFor({ message, reply, relationships, fact }: Exchange, writesFact: boolean): Script {
  return ({ schemaName, last }) => {
    if (schemaName)
      return { json: { relationships: relationships.map((triple) => ({ ...triple, evidence: message })) } };
    return writesFact && last.role !== 'tool' ? { toolCalls: [{ name: 'memory_write', input: fact }] } : reply;
  };
}

async function fillMemory(rig: AgentFixture): Promise<void> {
  const earlier = Array.from({ length: EARLIER.exchanges }, (_, index) => exchangeAt(TURNS + index));
  const messages = earlier.flatMap(({ message, reply }, index) => {
    const sessionId = `earlier-${Math.floor(index / 10)}`;
    return [
      { role: 'user', text: message, sessionId },
      { role: 'assistant', text: reply, sessionId },
    ];
  });
  await rig.act('messages.add', messages, USER);
  await rig.act('graph.merge', { relationships: earlier.flatMap(({ relationships }) => relationships) }, USER);
  await rig.act(
    'facts.set',
    earlier.slice(0, EARLIER.facts).map(({ fact }) => fact),
    USER,
  );
}

/** The requests that the agent makes over the conversation, with a scripted model that gives both layouts one history. */
export async function recordCalls(rig: AgentFixture, { promptCache, memory }: Scenario): Promise<RecordedCall[]> {
  await rig.reset({ agent: AGENT, memory: { scope: 'user' }, model: { promptCache } });
  const clock = await rig.startClock();
  try {
    if (memory === 'full') await fillMemory(rig);
    for (let turn = 0; turn < TURNS; turn++) {
      const exchange = exchangeAt(turn);
      rig.server.script(scriptFor(exchange, turn % TURNS_FOR_EACH_FACT === 1));
      await rig.say(exchange.message, USER);
      assert.deepEqual(await rig.act('flush', undefined, USER), { pending: 0, failed: 0 });
      await clock.leap(PAUSE_MS);
    }
    const { relationships } = (await rig.act('graph.get', undefined, USER)) as { relationships: unknown[] };
    assert.ok(relationships.length >= TURNS, 'The graph did not grow.');
  } finally {
    await rig.stopClock();
  }
  return rig.server.requests.map(({ body, schemaName, last }) => ({
    body,
    purpose: schemaName ? 'background' : last.role === 'tool' ? 'after a tool' : 'turn',
  }));
}
