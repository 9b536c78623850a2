import { gistOf } from '../../common/text';
import { keyTermsOf, termsOf } from '../../common/words';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { holderOf } from '../audience';
import type { Conversation } from '../memory-ref';
import { idOf } from './index-keys';
import { openScopes } from './message-scopes';
import { turnsOfUser } from './turns-of-user';
import { findKeys } from './word-index';

const MAX_MATCHES_PER_TERM = 100_000;

/** The run ids of the speaker's own turns whose message and reply together hold all the words. A piece is not enough. */
export async function turnsWithWords(
  storage: Storage,
  { memory, audience }: Conversation,
  about: string,
): Promise<string[]> {
  const keyTerms = keyTermsOf(gistOf(about));
  const terms = keyTerms.length > 0 ? keyTerms : termsOf(gistOf(about));
  const [scope] = await openScopes(storage, memory, [holderOf(audience)]);
  if (!scope) return [];
  let runIds: Set<string> | undefined;
  for (const term of terms) {
    const [keys = []] = await findKeys(storage, [scope], [term], MAX_MATCHES_PER_TERM);
    const rows = await storage.db
      .selectFrom('_am_messages')
      .select('run_id')
      .where(oneOf(storage, 'id', keys.map(idOf)))
      .orderBy('id')
      .execute();
    runIds = new Set(rows.map((row) => row.run_id).filter((runId) => runIds?.has(runId) ?? true));
    if (runIds.size === 0) break;
    await storage.breathe();
  }
  const found = [...(runIds ?? [])];
  const own = await turnsOfUser(storage, memory, found, audience.caller.userId);
  return found.filter((runId) => own.has(runId));
}
