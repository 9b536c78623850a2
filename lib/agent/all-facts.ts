import { type Fact, SUMMARY_KEY } from '../memory/facts/fact-rules';
import type { Conversation } from '../memory/memory-ref';
import type { StorageClient } from '../worker/storage-client';

/** The caller's facts by key, read in pages that turns can pass. With `hidden`, also the `__` keys and this session's summary. */
export async function allFacts(client: StorageClient, conversation: Conversation, hidden = false): Promise<Fact[]> {
  const facts: Fact[] = [];
  let after: string | undefined;
  do {
    const page = await client.call('listFacts', { ...conversation, hidden, after });
    facts.push(...page.facts);
    after = page.next;
  } while (after !== undefined);
  if (!hidden || facts.some(({ key }) => key === SUMMARY_KEY)) return facts;
  const summary = await client.call('getFact', { ...conversation, key: SUMMARY_KEY });
  return summary ? [summary, ...facts] : facts;
}
