import { LRUCache } from 'lru-cache';
import type { MemoryBlock, SourceName } from '../../../memory/memory-block';
import type { SourceQuery } from '../../../memory/memory-source';
import type { AgentHandle } from '../../agent-handle';
import { composePrompt, type Prompt, type PromptParts } from '../compose-prompt';
import { confirmed, introOf, linesOf, splitByHeld, suppliedWith, trueLines } from './held-lines';

const HELD_SOURCES: SourceName[] = ['facts', 'groupFacts', 'graph', 'recall'];
/** Less memory and history than this is read again in no time. */
const LEAST_CHARS = 2_000;
/** A smaller window moves with every turn, so nothing in front of it can stay. */
const LEAST_WINDOW_MESSAGES = 4;
const MAX_AGE_TURNS = 20;
/** A line that has only slipped in its ranking is still found with this much more room. */
const CHECK_BUDGET_FACTOR = 2;
const KEPT = { max: 200, ttl: 3_600_000 };

/** The memory that one turn was given, which later turns keep at the start of their prompts. */
interface Snapshot {
  /** The turns in that prompt, its own last. */
  runIds: string[];
  query: SourceQuery;
  blocks: MemoryBlock[];
}

export interface SnapshotTurn {
  agent: AgentHandle;
  runId: string;
  query: SourceQuery;
}

const snapshotsByAgent = new WeakMap<AgentHandle, LRUCache<string, Snapshot>>();

function snapshotsOf(agent: AgentHandle): LRUCache<string, Snapshot> {
  const snapshots = snapshotsByAgent.get(agent) ?? new LRUCache<string, Snapshot>(KEPT);
  snapshotsByAgent.set(agent, snapshots);
  return snapshots;
}

/** Asks the database again what it was asked for `asked`, with the rights of the present turn. */
function readAgain({ agent, query }: SnapshotTurn, asked: SourceQuery, blocks: MemoryBlock[]): Promise<MemoryBlock[]> {
  if (blocks.length === 0) return Promise.resolve([]);
  return agent.client.call('loadBlocks', {
    ...query,
    query: asked.query,
    recentText: asked.recentText,
    meaning: asked.meaning,
    budget: query.budget * CHECK_BUDGET_FACTOR,
    sources: blocks.map(({ source }) => source),
  });
}

/** Only lines that the check can find again: one that was cut to fit reads otherwise with more room. */
async function take(turn: SnapshotTurn, current: MemoryBlock[]): Promise<MemoryBlock[]> {
  const stable = current.filter(({ followsMessage }) => !followsMessage);
  const chosen = current.filter(({ followsMessage }) => followsMessage);
  return confirmed(current, [...stable, ...chosen.map(introOf), ...(await readAgain(turn, turn.query, chosen))]);
}

/** A line stays only if the database has given it in this turn, so nothing that was changed or erased can. */
async function check(turn: SnapshotTurn, { blocks, query }: Snapshot, current: MemoryBlock[]): Promise<MemoryBlock[]> {
  const known = trueLines(current);
  const inDoubt = blocks.filter((block) => linesOf(block).some((line) => !known.has(line)));
  return confirmed(blocks, [...current, ...(await readAgain(turn, query, inDoubt))]);
}

async function heldBlocks(turn: SnapshotTurn, runIds: string[], current: MemoryBlock[]): Promise<MemoryBlock[]> {
  const snapshots = snapshotsOf(turn.agent);
  const key = JSON.stringify(turn.query.audience);
  const last = snapshots.get(key);
  // When the window's start moves, the server must read the history again anyway.
  const holds = last?.runIds.every((id, at) => id === runIds[at]) && runIds.length - last.runIds.length < MAX_AGE_TURNS;
  const snapshot =
    last && holds
      ? { ...last, blocks: await check(turn, last, current) }
      : { runIds, query: turn.query, blocks: await take(turn, current) };
  snapshots.set(key, snapshot);
  return snapshot.blocks;
}

/**
 * `plain` laid out so that a server reads less: the memory of an earlier turn stays in the system message, and only the
 * lines that this turn adds travel with the latest message. A prompt with no room for that stays as it is.
 */
export async function withSnapshot(plain: Prompt, parts: PromptParts, turn: SnapshotTurn): Promise<Prompt> {
  const { history, memory } = turn.query;
  const isWorthIt = history.messages >= LEAST_WINDOW_MESSAGES && plain.chars - parts.instruction.length >= LEAST_CHARS;
  if (!parts.cache || !isWorthIt || plain.warnings.length > 0) return plain;

  const isShared = ({ supplied }: MemoryBlock): boolean =>
    supplied.graphs?.some(({ agentId }) => agentId !== memory.agentId) ?? false;
  const current = parts.memory.filter((block) => HELD_SOURCES.includes(block.source) && !isShared(block));
  const others = parts.memory.filter((block) => !current.includes(block));
  const held = await heldBlocks(turn, [...parts.history.map(({ runId }) => runId), turn.runId], current);
  const prompt = composePrompt({ ...parts, memory: [...others, ...splitByHeld(current, held)] });
  return prompt.warnings.length > 0 ? plain : { ...prompt, supplied: suppliedWith(plain.supplied, held) };
}
