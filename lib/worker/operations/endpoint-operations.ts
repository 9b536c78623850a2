import type { Caller } from '../../common/ids';
import type { EventBody, EventContents } from '../../memory/events/event-types';
import { type KnownTurn, knownTurns, stepsOfTurn } from '../../memory/history/brought-turns';
import type { MemoryBlock } from '../../memory/memory-block';
import type { MemoryQuery } from '../../memory/memory-source';
import { addDailyUsage } from '../../memory/usage/daily-usage';
import type { Storage } from '../../storage/storage';
import { loadBlocks } from './load-memory';

export interface BroughtMemory {
  known: KnownTurn[];
  /** The latest turn with the digest of the message itself. */
  earlier?: KnownTurn & { steps: EventBody[] };
  blocks: MemoryBlock[];
}

export const endpointOperations = {
  /** The memory for a turn whose history a client brings. The last of `digests` is that of the message. */
  async loadBroughtMemory(
    storage: Storage,
    { digests, ...query }: MemoryQuery & { digests: string[]; recentText: string },
  ): Promise<BroughtMemory> {
    const known = await knownTurns(storage.db, query, digests);
    const same = known.find(({ digest }) => digest === digests.at(-1));
    return {
      known,
      earlier: same && { ...same, steps: await stepsOfTurn(storage.db, query, same.runId) },
      blocks: await loadBlocks(storage, { ...query, visibleRunIds: known.map(({ runId }) => runId) }),
    };
  },

  /** Counts the tokens of a call that leaves no event. */
  countCall: (
    storage: Storage,
    { agentId, caller, call }: { agentId: string; caller: Caller; call: EventContents['model.call'] },
  ): Promise<void> => storage.transaction((tx) => addDailyUsage(tx, agentId, caller, [call])),
};
